package io.hotverbs.core.progress;

import io.hotverbs.verbs.internal.InterruptLine;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A shard's {@link InterruptLine}, which the progress thread and waiting callers take in turn. Take it, arm the link, then sleep. */
final class ShardLine {
    private final InterruptLine line;
    private volatile Turn taken = new Turn();

    /** A bit for each of the link's queues that the shard serves. */
    volatile int queues;

    ShardLine(InterruptLine line) {
        this.line = line;
    }

    boolean tryTake() {
        return taken.tryLock();
    }

    /** Wakes the thread that has it, and gives that a moment to let go. */
    boolean tryTakeOver(long timeoutNs) {
        var _ = wakeSleeper();
        try {
            return taken.tryLock(timeoutNs, TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    void sleep(long timeoutNs) {
        if (timeoutNs > 0) {
            line.sleep(queues, timeoutNs);
        }
    }

    void release() {
        // It has been taken from a thread that hung.
        if (taken.isHeldByCurrentThread()) {
            taken.unlock();
        }
    }

    void takeFrom(Thread hung) {
        if (hung.equals(taken.getOwner())) {
            taken = new Turn();
        }
    }

    @SuppressWarnings("serial")
    private static final class Turn extends ReentrantLock {
        @Override
        protected @Nullable Thread getOwner() {
            return super.getOwner();
        }
    }

    /** Returns whether a thread has it. That thread looks for work again before it next sleeps. */
    boolean wakeSleeper() {
        boolean isTaken = taken.isLocked();
        if (isTaken && !taken.isHeldByCurrentThread()) {
            line.raise();
        }
        return isTaken;
    }
}
