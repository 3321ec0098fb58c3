package io.hotverbs.traffic.perf;

import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfResult;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.ControlChannel;
import io.hotverbs.traffic.rig.Partner;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.CardSpec;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The end of a measurement that starts each operation and keeps the time. */
public final class PerfClient {
    /** Many short runs, so that the compiler sees a run's start and end as well as its loop. */
    private static final int MOST_WARM_UP_RUNS = 60;

    private static final int QUIET_RUNS = 4;
    private static final long QUIET_COMPILERS_MS = 25;

    private static final Duration WARM_UP_RUN = Duration.ofMillis(125);
    private static final Duration BETWEEN_SWAPS = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final long BYTES_PER_CLOCK_READ = 1 << 20;
    private static final int MAX_POSTS_PER_CLOCK_READ = 256;

    private final PerfPlan plan;
    private final PerfEnd end;
    private final ControlChannel server;
    private final Histogram roundTripsNs = new Histogram(TimeUnit.MINUTES.toNanos(10), 3);
    private long operations;

    private byte mark;
    private double fairness;
    private long compilersMs;

    private PerfClient(PerfPlan plan, PerfEnd end, ControlChannel server) {
        this.plan = plan;
        this.end = end;
        this.server = server;
    }

    /** {@code localServer} serves the in-process link, which no other process can reach. */
    public static PerfResult run(Services services, PerfPlan plan, Consumer<ControlChannel> localServer) {
        try (var testbed = new Testbed(services, "perf")) {
            Device device = testbed.plug(name -> CardSpec.of(name, plan.model()).link(plan.link()), plan.settings());
            Function<ControlChannel, PerfResult> measurement =
                    server -> measure(services, testbed, device, plan, server);
            return isLocal(plan)
                    ? Partner.inThread(localServer, measurement)
                    : Partner.inProcess(services.context(), measurement);
        }
    }

    private static boolean isLocal(PerfPlan plan) {
        return plan.link().strip().equalsIgnoreCase("local");
    }

    private static PerfResult measure(
            Services services, Testbed testbed, Device device, PerfPlan plan, ControlChannel server) {
        server.say(new PerfServer.Order(
                plan.test(), plan.model(), plan.settings(), plan.link(), plan.size(), plan.load()));
        try (Context context = device.open();
                var _ = new CorePin(true)) {
            var client = new PerfClient(plan, new PerfEnd(context, plan, server, PATIENCE), server);
            client.end.takePacketsAsSignsOfLife();
            if (plan.load().swaps() > 0) {
                client.warmUp();
            }
            for (int swap = 0; swap < plan.load().swaps(); swap++) {
                client.end.swap(services, testbed);
                client.runFor(BETWEEN_SWAPS, PerfServer.Next.SWAP);
            }
            client.warmUp();
            PerfResult result = client.runFor(plan.duration(), PerfServer.Next.RUN);
            server.say(new PerfServer.Step(PerfServer.Next.END));
            return result;
        }
    }

    /** Goes on until the compilers of both ends have come to rest. */
    private void warmUp() {
        // A glance is not worth waiting for.
        long most = plan.duration().toMillis() < 500 ? 1 : MOST_WARM_UP_RUNS;
        for (int run = 0, quiet = 0; run < most && quiet < QUIET_RUNS; run++) {
            long before = compilersMs;
            runFor(WARM_UP_RUN, PerfServer.Next.RUN);
            quiet = compilersMs - before < QUIET_COMPILERS_MS ? quiet + 1 : 0;
        }
    }

    private PerfResult runFor(Duration duration, PerfServer.Next kind) {
        end.clearIncoming();
        mark = 0;
        server.say(new PerfServer.Step(kind));
        if (kind == PerfServer.Next.RUN) {
            JitCompiler.letFinish();
        }
        compilersMs = server.expect(PerfServer.Ready.class).compilerMs() + JitCompiler.workedMs();
        PerfEnd.Receipts before = end.receipts();
        roundTripsNs.reset();
        operations = 0;
        long[] postedBefore =
                Stream.of(end.pairs).mapToLong(pair -> pair.posted).toArray();

        long allocatedBefore = end.heap.allocatedBytes();
        long startNs = System.nanoTime();
        if (plan.test().isLatency()) {
            timeRoundTrips(startNs + duration.toNanos());
        } else {
            keepQueueFull(startNs + duration.toNanos());
        }
        end.stopAndDrain();
        double seconds = (System.nanoTime() - startNs) / 1e9;
        long allocated = end.heap.allocatedBytes() - allocatedBefore;

        PerfServer.Report report = server.expect(PerfServer.Report.class);
        PerfEnd.Receipts here = end.receipts().since(before);
        verify(report, here);
        LongSummaryStatistics shares = IntStream.range(0, postedBefore.length)
                .mapToLong(i -> end.pairs[i].posted - postedBefore[i])
                .summaryStatistics();
        fairness = (double) shares.getMin() / shares.getMax();
        return result(seconds, allocated + report.allocatedBytes(), here, report.receipts());
    }

    /** The clock is read at the same point of each round, while the request is in flight, so the intervals miss nothing. */
    private void timeRoundTrips(long deadlineNs) {
        long previousNs = roundTrip();
        do {
            long nowNs = roundTrip();
            roundTripsNs.recordValue(nowNs - previousNs);
            previousNs = nowNs;
        } while (previousNs - deadlineNs < 0);
    }

    private long roundTrip() {
        long receivedBefore = end.received;
        if (plan.test() == PerfTest.WRITE_LAT) {
            end.markOutgoing(++mark);
        }
        end.post(!plan.test().isPingPong());
        long nowNs = System.nanoTime();
        operations++;
        if (plan.test() == PerfTest.SEND_LAT) {
            end.pairs[0].postReceives();
            while (end.received == receivedBefore) {
                end.poll();
            }
        } else if (plan.test() == PerfTest.WRITE_LAT) {
            while (end.incomingMark() != mark) {
                end.poll();
            }
        } else {
            end.awaitCompletion();
        }
        return nowNs;
    }

    private void keepQueueFull(long deadlineNs) {
        int batch = plan.load().batch();
        int turns = Math.clamp(BYTES_PER_CLOCK_READ / plan.size() / batch, 1, MAX_POSTS_PER_CLOCK_READ);
        int next = 0;
        do {
            for (int turn = 0; turn < turns; turn++) {
                if (end.pairs[next].tryPost(false)) {
                    operations += batch;
                } else {
                    end.poll();
                    next = next + 1 == end.pairs.length ? 0 : next + 1;
                }
            }
        } while (System.nanoTime() - deadlineNs < 0);
    }

    private void verify(PerfServer.Report report, PerfEnd.Receipts here) {
        switch (plan.test()) {
            case SEND_LAT, SEND_BW -> requireEqual("messages received", operations, report.received());
            case ATOMIC_LAT, ATOMIC_BW -> {
                // Among several pairs, the last to answer need not be the last to have added.
                requireEqual("additions", operations, report.counter());
                if (end.pairs.length == 1) {
                    requireEqual("additions before the last", operations - 1, end.incomingWord());
                }
            }
            case READ_LAT, READ_BW, WRITE_LAT -> {
                end.requireDataArrived();
                requireAllBytes(here);
            }
            case WRITE_BW -> requireAllBytes(report.receipts());
        }
    }

    /** Every message lands in the same buffer, so its content shows only that one did. Packets sent again count twice. */
    private void requireAllBytes(PerfEnd.Receipts receipts) {
        long expected = operations * plan.size();
        if (receipts.bytes() < expected) {
            throw new WorkloadException("expected " + expected + " bytes to arrive, and counted " + receipts.bytes());
        }
    }

    private static void requireEqual(String what, long expected, long actual) {
        if (actual != expected) {
            throw new WorkloadException("expected " + expected + " " + what + ", and counted " + actual);
        }
    }

    private PerfResult result(double seconds, long allocatedBytes, PerfEnd.Receipts here, PerfEnd.Receipts there) {
        return new PerfResult(
                plan.test().toString(),
                plan.model(),
                plan.link(),
                plan.size(),
                operations,
                seconds,
                latencyUsAt(50),
                latencyUsAt(99),
                operations * plan.size() / seconds / 1e9,
                operations / seconds / 1e6,
                (double) allocatedBytes / operations,
                here.tidSegments() + there.tidSegments(),
                here.bytesCopied() + there.bytesCopied(),
                fairness);
    }

    private @Nullable Double latencyUsAt(double percentile) {
        return plan.test().isLatency()
                ? roundTripsNs.getValueAtPercentile(percentile) / (plan.test().isPingPong() ? 2e3 : 1e3)
                : null;
    }
}
