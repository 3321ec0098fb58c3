package io.hotverbs.traffic;

import java.time.Duration;
import java.util.Map;

/**
 * What to measure.
 *
 * @param settings more settings for both cards
 * @param size bytes per message, 1 to {@link #MAX_SIZE}; 8 for atomics
 * @param duration how long to measure, after a warm-up
 */
public record PerfPlan(
        PerfTest test, String model, Map<String, String> settings, String link, long size, Duration duration) {
    public static final long MAX_SIZE = 1L << 30;
}
