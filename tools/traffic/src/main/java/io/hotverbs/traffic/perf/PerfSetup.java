package io.hotverbs.traffic.perf;

import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.PerftestPlan;

/**
 * The queues and requests of one end of a measurement.
 *
 * @param exactDepths whether to keep to the depths that were asked for, where the device grants more
 */
record PerfSetup(
        PerfTest test,
        long size,
        long bufferBytes,
        int queuePairs,
        int batch,
        int sendDepth,
        int receiveDepth,
        boolean exactDepths,
        boolean comparesAndSwaps) {

    private static final int LATENCY_DEPTH = 64;
    private static final int RECEIVES_PER_SEND = 2;
    private static final int MAX_IN_FLIGHT = 1024;
    private static final int LEAST_IN_FLIGHT = 4;
    private static final int IN_FLIGHT_AMONG_MANY = 32;
    private static final long BYTES_IN_FLIGHT = 16 << 20;

    /** A stock client spreads small messages over this much of its peer's memory. */
    private static final long LEAST_PERFTEST_BUFFER_BYTES = 4096;

    /** The depth is a power of two, and holds at least two batches. */
    static PerfSetup of(PerfPlan plan) {
        int pairs = plan.load().queuePairs();
        int batch = plan.load().batch();
        int most = plan.test().isLatency() ? LATENCY_DEPTH : Math.max(IN_FLIGHT_AMONG_MANY, MAX_IN_FLIGHT / pairs);
        int depth = Integer.highestOneBit(
                Math.max(4 * batch - 1, Math.clamp(BYTES_IN_FLIGHT / plan.size() / pairs, LEAST_IN_FLIGHT, most)));
        return new PerfSetup(
                plan.test(), plan.size(), plan.size(), pairs, batch, depth, RECEIVES_PER_SEND * depth, false, false);
    }

    static PerfSetup of(PerftestPlan plan) {
        long bytes = Math.max(plan.size(), LEAST_PERFTEST_BUFFER_BYTES);
        int receives = sends(plan.test()) ? plan.receiveDepth() : 0;
        return new PerfSetup(
                plan.test(),
                plan.size(),
                bytes,
                plan.queuePairs(),
                1,
                plan.sendDepth(),
                receives,
                true,
                plan.comparesAndSwaps());
    }

    static boolean sends(PerfTest test) {
        return test == PerfTest.SEND_LAT || test == PerfTest.SEND_BW;
    }
}
