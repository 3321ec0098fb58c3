package io.hotverbs.hardware.ffi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.hotverbs.verbs.spi.Resource;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** A thread that waits until a file descriptor can be read, says so once, and waits again after {@link #rearm}. */
public final class Watch implements Resource {
    static final Struct POLLFD = new Struct("struct pollfd", 8);
    static final Field FD = POLLFD.field("fd", 0, 4);
    static final Field EVENTS = POLLFD.field("events", 4, 2);
    static final Constant POLLIN = new Constant("POLLIN", 1);
    static final Constant F_SETFL = new Constant("F_SETFL", 4);
    static final Constant O_NONBLOCK = new Constant("O_NONBLOCK", 0x800);
    static final Constant EFD_CLOEXEC = new Constant("EFD_CLOEXEC", 0x8_0000);

    private static final Library C = Library.c();
    private static final CFunction POLL = C.function("poll");

    private final int descriptor;
    private final int stopSignal;
    private final Runnable onReady;
    private final Thread thread;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean ready;
    private volatile boolean closed;

    /** Makes the descriptor non-blocking. It must stay open until this is closed. */
    public Watch(String name, int descriptor, Runnable onReady) {
        this.descriptor = descriptor;
        this.onReady = onReady;
        setNonBlocking(descriptor);
        CFunction eventfd = C.function("eventfd");
        CFunction.Outcome opened = eventfd.call(0, EFD_CLOEXEC.value());
        stopSignal = (int) opened.value();
        if (stopSignal < 0) {
            throw eventfd.failure(opened.errno());
        }
        thread = Threads.named(name).newThread(this::run);
        thread.start();
    }

    /** It is variadic, and so no {@link CFunction}. */
    @SuppressWarnings("restricted")
    private static void setNonBlocking(int descriptor) {
        MethodHandle fcntl = Linker.nativeLinker()
                .downcallHandle(
                        C.function("fcntl").entry(),
                        FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT),
                        Linker.Option.firstVariadicArg(2));
        try {
            var _ = (int) fcntl.invokeExact(descriptor, F_SETFL.value(), O_NONBLOCK.value());
        } catch (Throwable failure) {
            throw new AssertionError("fcntl", failure);
        }
    }

    private void run() {
        try (Arena arena = Arena.ofConfined()) {
            long both = arena.allocate(2 * POLLFD.bytes(), Integer.BYTES).address();
            FD.set(both, descriptor);
            FD.set(both + POLLFD.bytes(), stopSignal);
            EVENTS.set(both, POLLIN.value());
            EVENTS.set(both + POLLFD.bytes(), POLLIN.value());
            while (!closed) {
                if (ready) {
                    LockSupport.park();
                } else if (POLL.fast(both, 2, -1) > 0 && !closed) {
                    ready = true;
                    onReady.run();
                }
            }
        } finally {
            ended.complete(true);
        }
    }

    public boolean isReady() {
        return ready;
    }

    /** Call this after reading. */
    public void rearm() {
        ready = false;
        LockSupport.unpark(thread);
    }

    @Override
    public long address() {
        return descriptor;
    }

    /** Returns when the descriptor is no longer used. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            C.function("eventfd_write").run(stopSignal, 1);
            LockSupport.unpark(thread);
            // Unlike the thread's own, this join goes on through an interrupt.
            ended.join();
            C.function("close").run(stopSignal);
        }
    }
}
