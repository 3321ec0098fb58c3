package io.hotverbs.core.progress;

import io.hotverbs.core.driver.DriverSlot;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.OutOfLine;
import io.hotverbs.verbs.internal.Threads;
import io.hotverbs.verbs.spi.Driver;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Drives a shard when no caller does, since a WRITE or READ must complete while the target application sleeps. It
 * stands by while a caller polls or waits, and then only runs the timers. With nothing to do, it sleeps on the link.
 */
public final class ProgressThread {
    private static final String NAME = "hotverbs-progress-";
    private static final long STANDBY_NS = 1_000_000;
    private static final long BACK_OFF_NS = 10_000;

    /** The thread stands by if callers have done this many rounds within a standby. */
    private static final int BUSY_CALLER_ROUNDS = 16;

    /** A round with many packets takes longer, and counts for up to this many. */
    private static final int HEAVIEST_ROUND = 4;

    // What a round returns in place of a time to sleep.
    private static final long WORKED = -1;
    private static final long NO_DRIVER = -2;
    private static final long GATE_CLOSED = -3;

    /** Reading the clock costs as much as an empty round, so callers' rounds run the timers only now and then. */
    static final int ROUNDS_PER_TICK = 256;

    private final Shard shard;
    private final Gate gate;
    private final Shards shards;
    private final DriverSlot slot;
    private final LongSupplier clockNs;
    private final AdaptivePoll poll = new AdaptivePoll();
    private volatile @Nullable Thread thread;

    // These are written under the gate. A stale value read without it only costs one more look, or one standby.
    private int callerRounds;
    private int callerTicks;
    private int roundsUntilTick = ROUNDS_PER_TICK;
    private boolean asleep;
    private boolean foundNothing;

    private volatile boolean standbyEnded;
    private volatile boolean leaderLeft;

    /** Whether it sleeps for longer than a standby, because a waiting caller sleeps on the link. */
    private volatile boolean reliesOnLeader;

    ProgressThread(Shard shard, Shards shards, LongSupplier clockNs) {
        this.shard = shard;
        this.gate = shard.gate;
        this.shards = shards;
        this.slot = shards.slot;
        this.clockNs = clockNs;
    }

    /** Starts the thread, unless it has been started. */
    void start(String name) {
        if (thread == null) {
            Thread started = Threads.named(NAME + name).newThread(this::run);
            thread = started;
            started.start();
        }
    }

    /** Starts another thread, if the one that hangs is this. */
    void replace(Thread hung) {
        if (hung.equals(thread)) {
            thread = null;
            start(hung.getName().substring(NAME.length()));
        }
    }

    public void join() {
        wake();
        Thread started = thread;
        try {
            if (started != null) {
                started.join();
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }

    /** Wakes the thread, and a caller who sleeps on the link in its place. */
    void wake() {
        var _ = shard.line.wakeSleeper();
        LockSupport.unpark(thread);
    }

    /** Wakes the one thread that is to look at the link. */
    void onInterrupt() {
        if (!shard.line.wakeSleeper()) {
            LockSupport.unpark(thread);
        }
    }

    /** Ends the standby at once, because a caller is about to sleep rather than poll again. */
    void endStandby() {
        standbyEnded = true;
        if (!asleep || reliesOnLeader) {
            LockSupport.unpark(thread);
        }
    }

    /** Starts a standby, since a caller who has waited is likely to do so again soon. */
    void onLeaderLeft() {
        if (!leaderLeft) {
            leaderLeft = true;
        }
        if (reliesOnLeader) {
            LockSupport.unpark(thread);
        }
    }

    /** Does one round of the driver's work on a caller's thread, under the gate. Returns how much there was, or 0 if the driver has failed. */
    public int drive() {
        Driver driver = shard.driver;
        if (driver == null) {
            return 0;
        }
        int work;
        try {
            work = OutOfLine.progress(driver);
            if (--roundsUntilTick <= 0) {
                roundsUntilTick = ROUNDS_PER_TICK;
                callerTicks++;
                OutOfLine.tick(driver, clockNs.getAsLong());
            }
        } catch (RuntimeException | Error failure) {
            shard.driverFailed(failure);
            return 0;
        }
        callerRounds += Math.min(1 + work, HEAVIEST_ROUND);
        if (work > 0) {
            onCallerWork();
        } else {
            foundNothing = true;
        }
        return work;
    }

    /** Returns whether a caller's last round was empty, and nothing has been posted since. */
    boolean hasFoundNothing() {
        return foundNothing;
    }

    private @Nullable Driver driverInService() {
        return slot.isRecovering() ? null : shard.driver;
    }

    /** As {@link #drive}, for a caller who holds no gate. It does nothing if another thread has this one. */
    int driveIfFree() {
        if (!gate.tryLock()) {
            return 0;
        }
        try {
            return driverInService() == null ? 0 : drive();
        } catch (VerbsException _) {
            // The device is lost, and the caller is told by its queue.
            return 0;
        } finally {
            gate.unlock();
        }
    }

    /**
     * Does one round with its timers in place of the thread, for a caller who owns the clock. Returns 0 after any work,
     * or else how far the clock may jump.
     */
    public long step() {
        gate.lock();
        try {
            long sleepNs = round(true);
            return sleepNs == NO_DRIVER ? Long.MAX_VALUE : Math.max(0, sleepNs);
        } finally {
            gate.unlock();
        }
    }

    /** Wakes the thread, because the caller may have started a timer or left an ACK unsent. A real card handles those itself. */
    public void onCallerWork() {
        gate.onWorkDone();
        foundNothing = false;
        if (asleep && !slot.isRealCard()) {
            asleep = false;
            callerRounds++;
            if (reliesOnLeader) {
                LockSupport.unpark(thread);
            } else {
                wake();
            }
        }
    }

    private void run() {
        int seenRounds = 0;
        int seenTicks = 0;
        long seenNs = System.nanoTime();
        while (!slot.isLost() && Thread.currentThread().equals(thread)) {
            long nowNs = System.nanoTime();
            int rounds = callerRounds - seenRounds;
            boolean wasEnded = standbyEnded;
            boolean standsBy = shard.waiter.isPresent() || (!wasEnded && (leaderLeft || rounds >= BUSY_CALLER_ROUNDS));
            if (standsBy || wasEnded || nowNs - seenNs > STANDBY_NS) {
                seenRounds += rounds;
                seenNs = nowNs;
                leaderLeft = false;
                if (wasEnded) {
                    standbyEnded = false;
                }
            }
            if (standsBy) {
                boolean callersTick = callerTicks - seenTicks > 1;
                seenTicks = callerTicks;
                poll.forgetSpell();
                LockSupport.parkNanos(callersTick ? STANDBY_NS : tickForCallers(rounds == 0));
                reliesOnLeader = false;
            } else {
                attend(nowNs);
            }
        }
    }

    /** Runs the timers, which callers who poll seldom or sleep would let slip. Returns how long to stand by. */
    private long tickForCallers(boolean wereQuiet) {
        if (!gate.tryLock()) {
            roundsUntilTick = 0;
            return STANDBY_NS;
        }
        try {
            Driver driver = driverInService();
            long untilTimerNs = driver == null ? STANDBY_NS : OutOfLine.tick(driver, clockNs.getAsLong());
            if (driver != null && (untilTimerNs < STANDBY_NS || shard.corkedQueues != 0)) {
                var _ = OutOfLine.progress(driver);
            }
            reliesOnLeader = wereQuiet && untilTimerNs > STANDBY_NS;
            asleep = reliesOnLeader && shard.waiter.isPresent();
            return asleep ? untilTimerNs : STANDBY_NS;
        } catch (RuntimeException | Error failure) {
            shard.driverFailedQuietly(failure);
            return 0;
        } finally {
            gate.unlock();
        }
    }

    /** Does a round, and sleeps if there was no work and polling for more has not paid lately. */
    private void attend(long nowNs) {
        boolean maySleep = poll.hasEnded() && shard.line.tryTake();
        long sleepNs;
        try {
            sleepNs = lockedRound(maySleep);
            if (maySleep && sleepNs >= 0) {
                shard.line.sleep(shard.waiter.isPresent() ? 0 : sleepNs);
                return;
            }
        } finally {
            if (maySleep) {
                shard.line.release();
            }
        }
        if (sleepNs == WORKED) {
            poll.onWork(nowNs);
        } else if (sleepNs == NO_DRIVER) {
            LockSupport.park();
        } else if (sleepNs == GATE_CLOSED) {
            LockSupport.parkNanos(BACK_OFF_NS);
        } else {
            var _ = poll.goesOn(nowNs, shards.longestPollNs);
        }
    }

    /** The thread never waits for the gate. Its holder is doing the work, and parking there could swallow a wake-up. */
    private long lockedRound(boolean maySleep) {
        if (!gate.tryLock()) {
            return GATE_CLOSED;
        }
        try {
            return round(maySleep);
        } finally {
            gate.unlock();
        }
    }

    /** Called under the gate. Returns {@link #WORKED}, {@link #NO_DRIVER} or how long to sleep. */
    private long round(boolean maySleep) {
        Driver driver = driverInService();
        if (driver == null) {
            return NO_DRIVER;
        }
        try {
            int work = OutOfLine.progress(driver);
            long untilTimerNs = OutOfLine.tick(driver, clockNs.getAsLong());
            asleep = work == 0 && maySleep && !gate.hasEvictedCaller();
            if (asleep) {
                return Math.min(untilTimerNs, shard.link.arm());
            }
            return work > 0 ? WORKED : 0;
        } catch (RuntimeException | Error failure) {
            shard.driverFailedQuietly(failure);
            return 0;
        }
    }
}
