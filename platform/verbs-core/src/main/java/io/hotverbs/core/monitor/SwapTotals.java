package io.hotverbs.core.monitor;

import io.hotverbs.verbs.admin.SwapRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The sums of a device's swaps.
 *
 * @param pauses how many of the swaps that were made paused for up to each of {@link #PAUSE_BOUNDS_S}, and longer than the one before
 */
public record SwapTotals(
        Map<SwapRecord.Cause, Long> made, Map<SwapRecord.Cause, Long> failed, List<Long> pauses, double pausedS) {
    public static final List<Double> PAUSE_BOUNDS_S =
            List.of(0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 1.0, Double.POSITIVE_INFINITY);

    public static final SwapTotals NONE =
            new SwapTotals(Map.of(), Map.of(), Collections.nCopies(PAUSE_BOUNDS_S.size(), 0L), 0);

    public SwapTotals plus(SwapRecord swap) {
        if (swap.failure() != null) {
            return new SwapTotals(made, counting(failed, swap.cause()), pauses, pausedS);
        }
        double pauseS = swap.pause().toNanos() / 1e9;
        int bucket =
                (int) PAUSE_BOUNDS_S.stream().filter(bound -> bound < pauseS).count();
        List<Long> buckets = new ArrayList<>(pauses);
        buckets.set(bucket, buckets.get(bucket) + 1);
        return new SwapTotals(counting(made, swap.cause()), failed, List.copyOf(buckets), pausedS + pauseS);
    }

    private static Map<SwapRecord.Cause, Long> counting(Map<SwapRecord.Cause, Long> counts, SwapRecord.Cause cause) {
        Map<SwapRecord.Cause, Long> more = new HashMap<>(counts);
        more.merge(cause, 1L, Long::sum);
        return Map.copyOf(more);
    }
}
