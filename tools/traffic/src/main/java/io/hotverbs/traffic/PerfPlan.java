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
        PerfTest test,
        String model,
        Map<String, String> settings,
        String link,
        long size,
        Duration duration,
        Load load) {
    /**
     * How the operations are posted.
     *
     * @param queuePairs how many share the work; 1 for latency
     * @param batch how many requests go in one post; 1 for latency
     * @param swaps how often both ends change to a new copy of their provider, with traffic in between, before the measurement
     */
    public record Load(int queuePairs, int batch, int swaps) {
        public static final Load PLAIN = new Load(1, 1, 0);
        public static final int MAX_BATCH = 128;
    }

    public static final long MAX_SIZE = 1L << 30;
}
