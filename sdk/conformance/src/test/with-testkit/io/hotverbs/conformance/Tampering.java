package io.hotverbs.conformance;

import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.SendBatch;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;

/** Makes a device, and the handles that come from it, misbehave as a test says. */
record Tampering(Object handle, Fault fault) implements InvocationHandler {
    /** Stands in for one call. It may change the arguments before it makes the real one. */
    interface Fault {
        Object apply(String verb, Object[] arguments, Callable<Object> call) throws Exception;
    }

    static Device with(Device device, Fault fault) {
        return wrap(Device.class, device, fault);
    }

    private static <T> T wrap(Class<T> type, Object handle, Fault fault) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Tampering(handle, fault)));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
        Object[] arguments = given == null ? new Object[0] : given;
        try {
            Object result = fault.apply(method.getName(), arguments, () -> method.invoke(handle, arguments));
            Class<?> type = method.getReturnType();
            // Handles that come back as arguments must stay the device's own.
            boolean tampered = List.of(Context.class, ProtectionDomain.class, QueuePair.class, SendBatch.class)
                    .contains(type);
            return tampered ? wrap(type, result, fault) : result;
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
