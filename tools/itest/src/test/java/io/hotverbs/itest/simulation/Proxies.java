package io.hotverbs.itest.simulation;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.UnaryOperator;

/** Steps between the code under test and the verbs API. */
final class Proxies {
    private Proxies() {}

    static <T> T of(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** Returns a {@code target} whose results of type {@code product} pass through {@code wrapper}. */
    static <T, P> T wrapping(Class<T> type, T target, Class<P> product, UnaryOperator<P> wrapper) {
        return of(type, (_, method, arguments) -> {
            Object result = forward(target, method, arguments);
            return product.isInstance(result) ? wrapper.apply(product.cast(result)) : result;
        });
    }

    static Object forward(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }
}
