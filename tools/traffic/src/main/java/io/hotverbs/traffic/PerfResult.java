package io.hotverbs.traffic;

import org.jspecify.annotations.Nullable;

/**
 * A measurement.
 *
 * @param latencyUsP50 half a round trip for SEND and WRITE, a whole one for READ and atomics; null for bandwidth tests
 * @param allocatedBytesPerOp heap allocated per operation by both sides: their posting threads, and those of their devices and links
 * @param bytesCopied payload that an hfi1's software copied, on both sides
 * @param fairness the operations of the slowest queue pair over those of the fastest; null with a peer of perftest
 */
public record PerfResult(
        String test,
        String model,
        String link,
        long size,
        long operations,
        double seconds,
        @Nullable Double latencyUsP50,
        @Nullable Double latencyUsP99,
        double gbPerS,
        double mmsgPerS,
        double allocatedBytesPerOp,
        long tidSegments,
        long bytesCopied,
        @Nullable Double fairness) {}
