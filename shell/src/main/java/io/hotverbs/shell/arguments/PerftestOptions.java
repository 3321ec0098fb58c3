package io.hotverbs.shell.arguments;

import io.hotverbs.shell.CommandException;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.PerftestPlan;
import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that only perftest has. */
public final class PerftestOptions {

    private static final int MOST_DEPTH = 16_384;

    @Option(
            names = {"-n", "--iters"},
            paramLabel = "N",
            description = "Requests per queue pair (default: 1000; 5000 for write_bw).")
    @Nullable
    Integer iterations;

    @Option(
            names = {"-q", "--qp", "--qps"},
            paramLabel = "N",
            description = "Queue pairs of a bandwidth test (default: ${DEFAULT-VALUE}).")
    int queuePairs = 1;

    @Option(
            names = {"-t", "--tx-depth"},
            paramLabel = "N",
            description = "The send queue's depth (default: ${DEFAULT-VALUE}).")
    int sendDepth = 128;

    @Option(
            names = {"-r", "--rx-depth"},
            paramLabel = "N",
            description = "The receive queue's depth (default: ${DEFAULT-VALUE}).")
    int receiveDepth = 512;

    @Option(
            names = {"-o", "--outs"},
            paramLabel = "N",
            description = "READs and atomics in flight (default: the most).")
    @Nullable
    Integer reads;

    enum Atomic {
        FETCH_AND_ADD,
        CMP_AND_SWAP
    }

    @Option(
            names = {"-A", "--atomic_type"},
            paramLabel = "KIND",
            description = "${COMPLETION-CANDIDATES} (default: the first).")
    Atomic atomic = Atomic.FETCH_AND_ADD;

    @Option(
            names = {"-F", "--CPU-freq"},
            hidden = true)
    boolean toleratesFrequencyScaling;

    public static long defaultSize(PerfTest test) {
        return test.isAtomic() ? Long.BYTES : test.isLatency() ? 2 : 65_536;
    }

    public PerftestPlan plan(
            PerfTest test, long size, @Nullable Duration duration, Device device, QueuePairAttributes path) {
        if (duration != null && (test.isLatency() || test == PerfTest.SEND_BW)) {
            throw CommandException.usage("with --device, " + test + " takes --iters and not --seconds");
        }
        int requests = Objects.requireNonNullElse(iterations, test == PerfTest.WRITE_BW ? 5000 : 1000);
        return new PerftestPlan(
                test,
                size,
                Bounds.check("--iters", requests, 1, Integer.MAX_VALUE - 1),
                duration,
                queuePairs(test),
                Bounds.check("--tx-depth", sendDepth, 1, MOST_DEPTH),
                Bounds.check("--rx-depth", receiveDepth, 1, MOST_DEPTH),
                atomic == Atomic.CMP_AND_SWAP,
                reads == null
                        ? path
                        : path.with(QueuePairAttribute.MAX_DEST_RD_ATOMIC, Bounds.check("--outs", reads, 1, (int)
                                device.limit(Limit.READS_IN_FLIGHT))));
    }

    public int queuePairs(PerfTest test) {
        return forBandwidth(test, "--qps", queuePairs, SoakPlan.MAX_QUEUE_PAIRS);
    }

    /** Checks a count that a latency test must leave at 1. */
    public static int forBandwidth(PerfTest test, String flag, int count, int most) {
        if (test.isLatency() && count != 1) {
            throw CommandException.usage(flag + " is for bandwidth tests, and " + test + " measures latency");
        }
        return Bounds.check(flag, count, 1, most);
    }
}
