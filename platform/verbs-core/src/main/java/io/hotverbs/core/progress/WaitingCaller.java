package io.hotverbs.core.progress;

import io.hotverbs.verbs.internal.OutOfLine;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Has a caller who waits for a shard do its work, so that an arrival wakes that caller and no other thread. One caller at a
 * time is the <i>leader</i>. Any other sleeps until the leader or the progress thread finds its completion.
 */
public final class WaitingCaller {
    /** A leader that has waited this long is probably idle, and gives way to the next caller. */
    private static final long IDLE_LEADER_NS = 1_000_000;

    private static final long TAKE_OVER_NS = 100_000;

    private final Shard shard;
    private final Shards shards;
    private final AtomicReference<@Nullable Thread> leader = new AtomicReference<>();
    private final AdaptivePoll poll = new AdaptivePoll();
    private long leaderSinceNs;

    /** Whether a caller has gone to sleep behind the leader. */
    private volatile boolean isFollowed;

    WaitingCaller(Shard shard, Shards shards) {
        this.shard = shard;
        this.shards = shards;
    }

    boolean isPresent() {
        return leader.get() != null;
    }

    /**
     * Works, polls and sleeps until {@code isOver}, which must be followed by {@link #wake}, or until the timeout. It returns
     * early if this thread cannot lead or may not sleep on the link, as a virtual thread may not.
     *
     * @param beforeSleeping runs before this thread first sleeps
     */
    public void attend(BooleanSupplier isOver, long timeoutNs, Runnable beforeSleeping) {
        Thread self = Thread.currentThread();
        long startNs = System.nanoTime();
        Thread previous = leader.get();
        if ((previous != null && startNs - leaderSinceNs < IDLE_LEADER_NS) || !leader.compareAndSet(previous, self)) {
            return;
        }
        leaderSinceNs = startNs;
        if (previous != null) {
            // It must let go of the line even if this thread never asks for that.
            wake();
        }
        poll.forgetSpell();
        try {
            OutOfLine.run(() -> lead(self, isOver, startNs, timeoutNs, beforeSleeping));
        } finally {
            if (leader.compareAndSet(self, null)) {
                shard.progress.onLeaderLeft();
                if (isFollowed) {
                    isFollowed = false;
                    onCallerSleeps();
                }
            }
        }
    }

    private void lead(Thread self, BooleanSupplier isOver, long startNs, long timeoutNs, Runnable beforeSleeping) {
        long longestPollNs = shards.longestPollNs;
        boolean hasSlept = false;
        // A caller polls before it waits, and on a socket each round is a system call.
        boolean skipsRound = shard.progress.hasFoundNothing();
        for (long nowNs = startNs; nowNs - startNs < timeoutNs && isLeading(self); nowNs = System.nanoTime()) {
            int work = skipsRound ? 0 : shard.driveForWaiter();
            skipsRound = false;
            if (isOver.getAsBoolean()) {
                poll.onWork(nowNs);
                return;
            } else if (self.isVirtual() && nowNs - startNs > longestPollNs && work > 0) {
                return;
            } else if (work > 0) {
                poll.onWork(nowNs);
            } else if (poll.goesOn(nowNs, longestPollNs)) {
                shard.afterEmptyPoll();
            } else if (self.isVirtual()) {
                return;
            } else {
                if (!hasSlept) {
                    hasSlept = true;
                    beforeSleeping.run();
                }
                long leftNs = timeoutNs - (nowNs - startNs);
                if (OutOfLine.call(_ -> sleep(self, isOver, leftNs) ? 1 : 0, this) == 0) {
                    return;
                }
            }
        }
    }

    private boolean isLeading(Thread self) {
        return self.equals(leader.get()) && !self.isInterrupted();
    }

    /** Returns false if the shard has no driver, so that nothing would take what arrives. */
    private boolean sleep(Thread self, BooleanSupplier isOver, long leftNs) {
        if (!shard.line.tryTake() && !shard.line.tryTakeOver(TAKE_OVER_NS)) {
            return true;
        }
        try {
            long allowedNs;
            shard.gate.lockAtOnce();
            try {
                if (shard.driver == null) {
                    return false;
                }
                allowedNs = shard.link.arm();
            } finally {
                shard.gate.unlock();
            }
            if (!isOver.getAsBoolean() && isLeading(self)) {
                shard.line.sleep(Math.min(leftNs, allowedNs));
            }
            return true;
        } finally {
            shard.line.release();
        }
    }

    void dismiss(Thread hung) {
        leader.compareAndSet(hung, null);
    }

    /** Has the leader look at its condition again. */
    public void wake() {
        var _ = shard.line.wakeSleeper();
    }

    /** Makes sure that the shard is attended, because a caller is about to sleep without doing that. */
    void onCallerSleeps() {
        if (isPresent()) {
            isFollowed = true;
        }
        if (!isPresent()) {
            shard.progress.endStandby();
        }
    }
}
