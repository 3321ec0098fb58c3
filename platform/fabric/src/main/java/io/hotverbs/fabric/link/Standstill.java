package io.hotverbs.fabric.link;

import java.util.function.LongSupplier;

/**
 * Tells a sender whether the process at the other end of a lane stands still, as in a long garbage collection, and so should be waited for. A real
 * card would go on answering meanwhile. It is asked only when an answer is overdue.
 */
final class Standstill {
    private static final long LONGEST_MS = 30_000;

    /** Until two heartbeats are missing, only unread packets can show it. */
    private static final long MISSED_BEATS_MS = 2 * SocketWatcher.SWEEP_MS + 500;

    private static final long TIME_TO_READ_NS = 200_000;
    private static final long TRUST_MS = 2;

    private final Lane lane;
    private final LongSupplier clockMs;
    private int lastConsumed;
    private long lookedMs;
    private boolean wasStuck;

    Standstill(Lane lane, LongSupplier clockMs) {
        this.lane = lane;
        this.clockMs = clockMs;
    }

    /** The processes of a host share this clock, and nobody sets it. */
    static long nowMs() {
        return System.nanoTime() / 1_000_000;
    }

    /** {@code published} is the sender's slot cursor. */
    boolean excusesSilence(int published) {
        long beatMs = lane.lastBeatMs();
        if (beatMs == 0) {
            return lane.isPaused();
        }
        long nowMs = clockMs.getAsLong();
        return nowMs - beatMs <= LONGEST_MS
                && (lane.isPaused() || nowMs - beatMs > MISSED_BEATS_MS || hasJustStoppedReading(published, nowMs));
    }

    private boolean hasJustStoppedReading(int published, long nowMs) {
        int consumed = (int) lane.consumed();
        if (consumed == published) {
            return false;
        }
        if (wasStuck && consumed == lastConsumed) {
            return nowMs - lookedMs <= MISSED_BEATS_MS;
        }
        // The timers of many queue pairs run out together, and one look serves them all.
        if (!wasStuck && Math.abs(nowMs - lookedMs) < TRUST_MS) {
            return false;
        }
        for (long startNs = System.nanoTime();
                (int) lane.consumed() == consumed && System.nanoTime() - startNs < TIME_TO_READ_NS; ) {
            Thread.onSpinWait();
        }
        lookedMs = nowMs;
        lastConsumed = consumed;
        wasStuck = (int) lane.consumed() == consumed;
        return wasStuck;
    }
}
