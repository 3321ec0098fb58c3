package io.hotverbs.traffic.demo;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;

/** Connects channels that cannot resume, since resuming would hide that a swap had broken the connection. */
final class SingleConnection {

    private SingleConnection() {}

    /** A channel opens its device once for each connection, so it gets one that can be opened only once. */
    static VerbsChannel connect(Device device, Gid server, int port) throws IOException {
        var opened = new AtomicBoolean();
        InvocationHandler once = (_, method, arguments) -> {
            if (!method.getName().equals("open")) {
                return method.invoke(device, arguments);
            }
            if (opened.getAndSet(true)) {
                throw new VerbsException(Errno.ENODEV, "its connection has failed, which no swap may cause");
            }
            return device.open();
        };
        var guarded =
                (Device) Proxy.newProxyInstance(Device.class.getClassLoader(), new Class<?>[] {Device.class}, once);
        return VerbsChannel.connect(guarded, server, port);
    }
}
