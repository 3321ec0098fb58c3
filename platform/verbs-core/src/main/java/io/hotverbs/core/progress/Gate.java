package io.hotverbs.core.progress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * A device's one data lock, and so also the gate that a swap closes. Holds are short and seldom contended, so it is
 * taken with one compare-and-set and given back with a plain store. It is not reentrant, and any thread may open it.
 */
public final class Gate {
    private static final int SPINS = 256;
    private static final int YIELDS = 16;
    private static final long NAP_NS = 20_000;
    private static final VarHandle HELD;

    static {
        try {
            HELD = MethodHandles.lookup().findVarHandle(Gate.class, "held", boolean.class);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("Gate.held", impossible);
        }
    }

    /** Threads that find the gate closed queue on this lock, so that only the first of them spins. */
    private final ReentrantLock line = new ReentrantLock();

    private volatile boolean held;

    /** Whether a thread is waiting. Others then queue behind it, or one that polls in a loop would starve it. */
    private volatile boolean wanted;

    public void lock() {
        if (!tryLock()) {
            waitInLine();
        }
    }

    boolean tryLock() {
        return !wanted && HELD.compareAndSet(this, false, true);
    }

    public void unlock() {
        HELD.setRelease(this, false);
    }

    /** Runs an action with the gate held. The data path locks and unlocks by itself, so that it allocates no lambda. */
    public <T> T call(Supplier<T> action) {
        lock();
        try {
            return action.get();
        } finally {
            unlock();
        }
    }

    public void run(Runnable action) {
        call(() -> {
            action.run();
            return true;
        });
    }

    @SuppressWarnings("ThreadPriorityCheck") // the holder may be waiting for this very core
    private void waitInLine() {
        line.lock();
        try {
            wanted = true;
            for (long attempt = 0; held || !HELD.compareAndSet(this, false, true); attempt++) {
                if (attempt < SPINS) {
                    Thread.onSpinWait();
                } else if (attempt < SPINS + YIELDS) {
                    Thread.yield();
                } else {
                    LockSupport.parkNanos(NAP_NS);
                }
            }
            wanted = line.hasQueuedThreads();
        } finally {
            line.unlock();
        }
    }
}
