package io.hotverbs.core.device;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A device's one data lock, and so also the gate that a swap closes. Holds are short and seldom contended, so it is
 * taken with one compare-and-set and given back with a plain store. It is not reentrant.
 */
final class Gate {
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

    /** Those who must wait line up here, and only the first of them spins. */
    private final ReentrantLock line = new ReentrantLock();

    private volatile boolean held;

    /** Makes newcomers join the line. Without it, a thread that polls in a loop would starve everyone else. */
    private volatile boolean wanted;

    void lock() {
        if (!tryLock()) {
            waitInLine();
        }
    }

    boolean tryLock() {
        return !wanted && HELD.compareAndSet(this, false, true);
    }

    void unlock() {
        HELD.setRelease(this, false);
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
