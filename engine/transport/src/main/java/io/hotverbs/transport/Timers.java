package io.hotverbs.transport;

import java.util.ArrayDeque;

/**
 * A device's timers. Starting one reads no clock: it gets its deadline at the next {@link #advance}, which keeps the
 * clock off the data path and can only make a timer late.
 */
public final class Timers {
    private final ArrayDeque<Timer> starting = new ArrayDeque<>();
    private final ArrayDeque<Timer> watched = new ArrayDeque<>();

    /** No watched timer is due before this. */
    private long earliestNs;

    Timers() {}

    /** Runs the timers that are due. Returns 0 if any was, or else the nanoseconds until one may be. */
    long advance(long nowNs) {
        while (!starting.isEmpty()) {
            Timer timer = starting.remove();
            timer.deadlineNs = nowNs + timer.durationNs;
            timer.isStarting = false;
            watch(timer);
        }
        if (!watched.isEmpty() && nowNs - earliestNs >= 0 && expire(nowNs)) {
            return 0;
        }
        return watched.isEmpty() ? Long.MAX_VALUE : earliestNs - nowNs;
    }

    private void watch(Timer timer) {
        if (!timer.isRunning()) {
            return;
        }
        if (watched.isEmpty() || timer.deadlineNs - earliestNs < 0) {
            earliestNs = timer.deadlineNs;
        }
        if (!timer.isWatched) {
            timer.isWatched = true;
            watched.add(timer);
        }
    }

    private boolean expire(long nowNs) {
        boolean expired = false;
        earliestNs = nowNs + Long.MAX_VALUE;
        for (int left = watched.size(); left > 0; left--) {
            Timer timer = watched.remove();
            timer.isWatched = false;
            if (timer.isRunning() && !timer.isStarting && nowNs - timer.deadlineNs >= 0) {
                timer.expire();
                expired = true;
            } else {
                watch(timer);
            }
        }
        return expired;
    }

    /** A one-shot timer that can be started again. */
    public final class Timer {
        private final Qp owner;
        private final Runnable onExpiry;
        private long durationNs;
        private long deadlineNs;
        private boolean isStarting;
        private boolean isWatched;

        Timer(Qp owner, Runnable onExpiry) {
            this.owner = owner;
            this.onExpiry = onExpiry;
        }

        private void expire() {
            try {
                stop();
                onExpiry.run();
            } catch (RuntimeException | Error failure) {
                owner.tear();
                throw failure;
            }
        }

        /** Starts anew; a duration of 0 stops the timer. */
        public void start(long newDurationNs) {
            durationNs = newDurationNs;
            if (isRunning() && !isStarting) {
                isStarting = true;
                starting.add(this);
            }
        }

        public void stop() {
            durationNs = 0;
        }

        public boolean isRunning() {
            return durationNs != 0;
        }

        /** Returns what to {@link #start} a successor with. */
        public long remainingNs(long nowNs) {
            return !isRunning() || isStarting ? durationNs : Math.max(1, deadlineNs - nowNs);
        }
    }
}
