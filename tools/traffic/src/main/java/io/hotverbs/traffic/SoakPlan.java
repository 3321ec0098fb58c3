package io.hotverbs.traffic;

import java.time.Duration;
import java.util.Map;

/**
 * What a soak does. The probabilities and the delay apply to both directions.
 *
 * @param settings more settings for both cards
 * @param queuePairs connections between the two cards, 1 to {@link #MAX_QUEUE_PAIRS}
 * @param sharedReceives whether all queue pairs of a card receive from one shared queue
 * @param size the largest message in bytes, 1 to {@link #MAX_SIZE}; sizes are drawn up to it
 * @param swaps how many swaps to make, the two cards taking turns; 0 or more
 */
public record SoakPlan(
        String model,
        Map<String, String> settings,
        String link,
        int queuePairs,
        boolean sharedReceives,
        long size,
        int swaps,
        double loss,
        double duplication,
        double reordering,
        Duration delay,
        long seed) {
    public static final int MAX_QUEUE_PAIRS = 4096;
    public static final long MAX_SIZE = 64L << 20;
}
