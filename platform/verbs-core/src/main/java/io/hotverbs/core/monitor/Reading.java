package io.hotverbs.core.monitor;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.internal.ChannelCounts;
import java.util.Map;

/** What a device has counted since its card was plugged in. {@code counters} is empty if they cannot be read now. */
public record Reading(
        Map<Counter, Long> counters, int queuePairs, boolean isOnProbation, SwapTotals swaps, ChannelCounts channels) {}
