package io.hotverbs.traffic.rig;

import java.time.Duration;
import org.HdrHistogram.Histogram;

/** The pauses of a series of swaps. */
public final class Pauses {
    private final Histogram nanoseconds = new Histogram(3);

    public Pauses() {}

    public synchronized void add(Duration pause) {
        nanoseconds.recordValue(pause.toNanos());
    }

    public synchronized int count() {
        return (int) nanoseconds.getTotalCount();
    }

    public synchronized double microsecondsAt(double percentile) {
        return nanoseconds.getValueAtPercentile(percentile) / 1e3;
    }
}
