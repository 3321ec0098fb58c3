package io.hotverbs.embedded;

import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.ProtectionDomain;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** Lets a test step into the calls to a device, its contexts and their protection domains. */
final class FaultyDevice {
    /** It may throw, or change the arguments. */
    interface Fault {
        void before(String method, Object[] arguments);
    }

    private FaultyDevice() {}

    static Device of(Device real, Fault fault) {
        return wrap(Device.class, real, fault);
    }

    @SuppressWarnings("ReferenceEquality") // this is the proxy's equals
    private static <T> T wrap(Class<T> type, Object real, Fault fault) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return self == arguments[0];
                    }
                    fault.before(method.getName(), arguments);
                    try {
                        Object result = method.invoke(real, arguments);
                        Class<?> made = method.getReturnType();
                        return made == Context.class || made == ProtectionDomain.class
                                ? wrap(made, result, fault)
                                : result;
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                }));
    }
}
