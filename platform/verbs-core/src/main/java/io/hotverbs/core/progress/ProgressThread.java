package io.hotverbs.core.progress;

import io.hotverbs.core.driver.DriverSlot;
import io.hotverbs.verbs.internal.Threads;
import io.hotverbs.verbs.spi.Driver;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Drives a shard when no caller does, since a WRITE or READ must complete while the target application sleeps. It
 * stands by while a caller polls, and blocks when there is nothing to do.
 */
public final class ProgressThread {
    private static final long STANDBY_NS = 1_000_000;
    private static final long BACK_OFF_NS = 10_000;

    /** The thread stands by if callers have done this many rounds and packets since it last looked. */
    private static final int BUSY_CALLER_ROUNDS = 16;

    /** After its last work the thread polls for this long before it sleeps, since a wake-up takes about as long. */
    private static final long LINGER_NS = 50_000;

    private static final long WORKED = -1;

    /** Reading the clock costs as much as an empty round, so callers' rounds run the timers only now and then. */
    static final int ROUNDS_PER_TICK = 256;

    private final Shard shard;
    private final Gate gate;
    private final DriverSlot slot;
    private final LongSupplier clockNs;
    private int roundsDriven;
    private volatile @Nullable Thread thread;

    // Both are written under the gate. A stale value read without it only costs one more look, or one standby.
    private int callerRounds;
    private boolean asleep;

    private volatile boolean callerLeft;

    ProgressThread(Shard shard, DriverSlot slot, LongSupplier clockNs) {
        this.shard = shard;
        this.gate = shard.gate;
        this.slot = slot;
        this.clockNs = clockNs;
    }

    /** Starts the thread, unless it has been started. */
    void start(String name) {
        if (thread == null) {
            Thread started = Threads.named("hotverbs-progress-" + name).newThread(this::run);
            thread = started;
            started.start();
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

    void wake() {
        LockSupport.unpark(thread);
    }

    /** Ends the standby at once, because the caller is about to sleep rather than poll again. */
    void onCallerSleeps() {
        if (!asleep) {
            callerLeft = true;
            wake();
        }
    }

    /** Does one round of the driver's work on a caller's thread, under the gate. Returns how much there was. */
    public int drive() {
        Driver driver = shard.driver();
        int work = driver.progress();
        if (++roundsDriven % ROUNDS_PER_TICK == 0) {
            driver.tick(clockNs.getAsLong());
        }
        callerRounds += 1 + work;
        if (work > 0) {
            onCallerWork();
        }
        return work;
    }

    /** As {@link #drive}, for a caller who holds no gate. It does nothing if another thread has this one. */
    void driveIfFree() {
        if (gate.tryLock()) {
            try {
                var _ = shard.driver == null ? 0 : drive();
            } catch (RuntimeException | Error failure) {
                var _ = shard.driverFailed(failure);
            } finally {
                gate.unlock();
            }
        }
    }

    /**
     * Does one round with its timers in place of the thread, for a caller who owns the clock. Returns 0 after any work,
     * or else how far the clock may jump.
     */
    public long step() {
        gate.lock();
        try {
            return Math.max(0, round(true));
        } finally {
            gate.unlock();
        }
    }

    /** Wakes the thread, because the caller may have started a timer or left an ACK unsent. A real card handles those itself. */
    public void onCallerWork() {
        gate.onWorkDone();
        if (asleep && !slot.isRealCard()) {
            asleep = false;
            wake();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // while lingering, the peer may need this very core
    private void run() {
        int seenRounds = 0;
        long lastWorkNs = System.nanoTime();
        while (!slot.isLost()) {
            if (callerLeft) {
                callerLeft = false;
                seenRounds = callerRounds;
            }
            if (callerRounds - seenRounds >= BUSY_CALLER_ROUNDS) {
                seenRounds = callerRounds;
                LockSupport.parkNanos(STANDBY_NS);
                continue;
            }
            long nowNs = System.nanoTime();
            long sleepNs = lockedRound(nowNs - lastWorkNs > LINGER_NS);
            if (sleepNs == WORKED) {
                lastWorkNs = nowNs;
            } else if (sleepNs == 0) {
                Thread.yield();
            } else {
                LockSupport.parkNanos(sleepNs);
            }
        }
    }

    /** The thread never waits for the gate. Its holder is doing the work, and parking there could swallow a wake-up. */
    private long lockedRound(boolean maySleep) {
        if (!gate.tryLock()) {
            return BACK_OFF_NS;
        }
        try {
            return round(maySleep);
        } finally {
            gate.unlock();
        }
    }

    /** Called under the gate. Returns {@link #WORKED}, or how long to sleep. */
    private long round(boolean maySleep) {
        Driver driver = shard.driver;
        if (driver == null) {
            return Long.MAX_VALUE;
        }
        try {
            int work = driver.progress();
            long untilTimerNs = driver.tick(clockNs.getAsLong());
            asleep = work == 0 && maySleep;
            if (asleep) {
                return Math.min(untilTimerNs, shard.link.arm());
            }
            return work > 0 ? WORKED : 0;
        } catch (RuntimeException | Error failure) {
            var _ = shard.driverFailed(failure);
            return 0;
        }
    }
}
