package io.hotverbs.core;

import io.hotverbs.core.progress.Hold;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** How one provider has lately behaved on one device. It is thread-safe. */
final class Conduct {
    /** How many of the watchdog's looks it remembers. */
    static final int LOOKS = Integer.SIZE;

    private static final int MOST_FAILURES = 1000;

    private final Deque<Long> failureTimesNs = new ArrayDeque<>();

    /** A bit for each look, set if it found a stall. */
    private int stalled;

    private int looks;

    /** Those that the last look found stalled. */
    private List<Hold> lastStalled = List.of();

    private int stalledCalls;

    synchronized void onLook(List<Hold> found) {
        stalled = (stalled << 1) | (found.isEmpty() ? 0 : 1);
        stalledCalls += lastStalled.containsAll(found) ? 0 : 1;
        lastStalled = found;
        looks = Math.min(looks + 1, LOOKS);
    }

    synchronized int looks() {
        return looks;
    }

    synchronized int stalls() {
        return Integer.bitCount(stalled);
    }

    /** Returns in how many calls it has been found stalled, ever. */
    synchronized int stalledCalls() {
        return stalledCalls;
    }

    synchronized void onPairFailed() {
        failureTimesNs.add(System.nanoTime());
        if (failureTimesNs.size() > MOST_FAILURES) {
            failureTimesNs.remove();
        }
    }

    synchronized int failuresWithin(Duration time) {
        long nowNs = System.nanoTime();
        return (int) failureTimesNs.stream()
                .filter(failedNs -> Duration.ofNanos(nowNs - failedNs).compareTo(time) < 0)
                .count();
    }
}
