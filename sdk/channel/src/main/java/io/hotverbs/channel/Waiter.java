package io.hotverbs.channel;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A thread that waits for something to happen to a stream. */
final class Waiter {
    /** Who would rather lead a {@link Hub}, from least to most. A virtual thread may not get a carrier when others need it. */
    enum Rank {
        CARETAKER,
        VIRTUAL,
        PLATFORM
    }

    final Thread thread;
    final Rank rank;
    final BooleanSupplier isReady;

    /** Null if the stream has no connection. */
    final @Nullable Hub hub;

    volatile boolean isSignalled;

    /** Whether it has been asked to leave the lead to another. */
    volatile boolean isRelieved;

    /** Whether it was signalled in its sleep, and has not left yet. {@link Turns} guards it. */
    boolean isWaking;

    /** Links the waiters that one change has made ready. */
    @Nullable
    Waiter next;

    Waiter(BooleanSupplier isReady, @Nullable Hub hub) {
        this(Thread.currentThread(), Thread.currentThread().isVirtual() ? Rank.VIRTUAL : Rank.PLATFORM, isReady, hub);
    }

    Waiter(Thread thread, Rank rank, BooleanSupplier isReady, @Nullable Hub hub) {
        this.thread = thread;
        this.rank = rank;
        this.isReady = isReady;
        this.hub = hub;
    }

    /** Returns when it is signalled, or after the timeout. */
    void await(long timeoutNs) throws InterruptedException {
        long startNs = System.nanoTime();
        try {
            for (long leftNs = timeoutNs;
                    !isSignalled && leftNs > 0;
                    leftNs = timeoutNs - (System.nanoTime() - startNs)) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                if (hub == null || !hub.tryLead(this, leftNs)) {
                    park(leftNs);
                }
            }
        } finally {
            if (hub != null) {
                hub.leave(this);
            }
        }
    }

    /** A sleep without a timeout needs no timer. */
    private void park(long timeoutNs) {
        if (isSignalled) {
            return;
        }
        if (timeoutNs > Long.MAX_VALUE / 2) {
            LockSupport.park();
        } else {
            LockSupport.parkNanos(timeoutNs);
        }
    }

    /** Signals a list of waiters. */
    static void signalAll(@Nullable Waiter first) {
        for (Waiter waiter = first; waiter != null; waiter = waiter.next) {
            if (waiter.hub == null) {
                waiter.isSignalled = true;
                LockSupport.unpark(waiter.thread);
            } else {
                waiter.hub.signal(waiter);
            }
        }
    }
}
