package io.hotverbs.core.device;

import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.spi.Driver;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Drives a device when no caller does, since a WRITE or READ must complete while the target application sleeps. It
 * stands by while a caller polls, and blocks when there is nothing to do.
 */
final class ProgressThread {
    private static final long STANDBY_NS = 1_000_000;
    private static final long BACK_OFF_NS = 10_000;

    /** A caller whose rounds and packets add up to this many between two looks is polling in earnest. */
    private static final int BUSY_CALLER_ROUNDS = 16;

    /** Being woken takes about this long, so it is worth waiting as long for more work first. */
    private static final long LINGER_NS = 50_000;

    private static final long WORKED = -1;

    private final ManagedDevice device;
    private @Nullable Thread thread;

    // Both are written under the gate. A stale value read without it only costs one more look, or one standby.
    private int callerRounds;
    private boolean asleep;

    private volatile boolean callerLeft;

    ProgressThread(ManagedDevice device) {
        this.device = device;
    }

    void start() {
        Thread started = BackgroundThreads.unstarted("hotverbs-progress-" + device.card.name(), this::run);
        thread = started;
        device.card.link().onInterrupt(this::wake);
        started.start();
    }

    void join() {
        wake();
        try {
            if (thread != null) {
                thread.join();
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    /** Ends the standby at once, because the caller is about to sleep rather than poll again. */
    void relieveCaller() {
        if (!asleep) {
            callerLeft = true;
            wake();
        }
    }

    void onCallerRound(int work) {
        callerRounds += 1 + work;
        if (work > 0) {
            onCallerWork();
        }
    }

    /** The caller may leave a timer or an ACK behind, which a sleeping thread does not know of. A real card sees to those itself. */
    void onCallerWork() {
        if (asleep && device.resources == null) {
            asleep = false;
            wake();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // while lingering, the peer may need this very core
    private void run() {
        int seenRounds = 0;
        long lastWorkNs = System.nanoTime();
        while (device.status().state() != DeviceState.LOST) {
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

    /** It never waits for the gate: whoever holds that is doing the work, and waiting could use up a wake-up. */
    private long lockedRound(boolean maySleep) {
        if (!device.gate.tryLock()) {
            return BACK_OFF_NS;
        }
        try {
            Driver driver = device.driver();
            return driver == null ? Long.MAX_VALUE : round(driver, maySleep);
        } finally {
            device.gate.unlock();
        }
    }

    /** Called under the gate. Returns {@link #WORKED}, or how long to sleep. */
    long round(Driver driver, boolean maySleep) {
        try {
            int work = driver.progress();
            long untilTimerNs = driver.tick(device.clockNs.getAsLong());
            asleep = work == 0 && maySleep;
            if (asleep) {
                return Math.min(untilTimerNs, device.card.link().arm());
            }
            return work > 0 ? WORKED : 0;
        } catch (RuntimeException | Error failure) {
            var _ = device.driverFailed(failure);
            return 0;
        }
    }
}
