package io.hotverbs.conformance.swap;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.AddressHandle;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.FastRegion;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SharedReceiveQueue;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Wraps a device, and every handle that comes from it, so that a swap precedes each call. */
public final class Interleaver {
    private static final int BULK_INTERVAL = 20_000;
    private static final List<Class<?>> HANDLES = List.of(
            Device.class,
            Context.class,
            ProtectionDomain.class,
            MemoryRegion.class,
            FastRegion.class,
            MemoryWindow.class,
            CompletionQueue.class,
            CompletionChannel.class,
            QueuePair.class,
            SharedReceiveQueue.class,
            AddressHandle.class,
            SendBatch.class,
            ReceiveBatch.class,
            Listener.class,
            ConnectionRequest.class,
            Connection.class);

    private final Runnable swap;
    private int interval = 1;
    private long calls;

    public Interleaver(Runnable swap) {
        this.swap = swap;
    }

    public Device wrap(Device device) {
        return (Device) wrapResult(device);
    }

    /** From now on swaps only at intervals, since a swap takes as long as there are objects to carry over. */
    public synchronized void thinOut() {
        interval = BULK_INTERVAL;
    }

    private synchronized void beforeCall() {
        if (++calls % interval == 0) {
            swap.run();
        }
    }

    private Object wrapResult(Object result) {
        if (result instanceof Optional<?> optional) {
            return optional.map(this::wrapResult);
        }
        if (result instanceof AsyncEvent event) {
            return new AsyncEvent(event.type(), wrapResult(event.source()));
        }
        Class<?>[] types =
                HANDLES.stream().filter(type -> type.isInstance(result)).toArray(Class<?>[]::new);
        return types.length == 0
                ? result
                : Proxy.newProxyInstance(Device.class.getClassLoader(), types, new Wrapper(result));
    }

    /** Stands for one handle. Two wrappers are equal if their handles are. */
    final class Wrapper implements InvocationHandler {
        final Object handle;

        private Wrapper(Object handle) {
            this.handle = handle;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
            if (method.getDeclaringClass() != Object.class) {
                beforeCall();
            }
            try {
                Object result = method.invoke(handle, Arguments.unwrapAll(arguments));
                return result == null ? null : wrapResult(result);
            } catch (InvocationTargetException thrown) {
                throw requireNonNull(thrown.getCause());
            }
        }
    }
}
