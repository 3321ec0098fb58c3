package io.hotverbs.traffic;

import io.hotverbs.verbs.QueuePairAttributes;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The options of perftest. Both ends need the same.
 *
 * @param iterations for each queue pair
 * @param duration if not null, how long a client of WRITEs, READs or atomics goes on instead
 * @param path attributes for the pairs
 */
public record PerftestPlan(
        PerfTest test,
        long size,
        int iterations,
        @Nullable Duration duration,
        int queuePairs,
        int sendDepth,
        int receiveDepth,
        boolean comparesAndSwaps,
        QueuePairAttributes path) {}
