package io.hotverbs.traffic.perf;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.PerfResult;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.PerftestPlan;
import io.hotverbs.traffic.remote.CompletionCounter;
import io.hotverbs.traffic.remote.SideChannel;
import io.hotverbs.traffic.rig.HeapMeter;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.QueuePairAttribute;
import org.jspecify.annotations.Nullable;

/** Either end of a perftest program, such as {@code ib_write_bw}. */
public final class Perftest {

    private final Meeting meeting;
    private final PerftestPlan plan;
    private final PerftestTraffic traffic;
    private final SideChannel channel;
    private final PerftestProtocol talk;

    private Perftest(Meeting meeting, PerftestPlan plan, PerftestTraffic traffic, SideChannel channel) {
        this.meeting = meeting;
        this.plan = plan;
        this.traffic = traffic;
        this.channel = channel;
        this.talk = new PerftestProtocol(channel);
    }

    public static PerfResult run(Meeting meeting, PerftestPlan plan, String model) {
        try (Context context = meeting.device().open()) {
            var traffic = new PerftestTraffic(context, meeting, plan);
            try (SideChannel channel = SideChannel.open(meeting)) {
                return new Perftest(meeting, plan, traffic, channel).run(model);
            }
        }
    }

    private PerfResult run(String model) {
        connect();
        var heap = new HeapMeter(meeting.device());
        long allocatedBefore = heap.allocatedBytes();
        long startNs = System.nanoTime();
        long operations = CompletionCounter.blaming(channel.peer(), this::move);
        var report = new PerftestProtocol.Report(plan.size(), operations, (System.nanoTime() - startNs) / 1e9);
        long allocated = heap.allocatedBytes() - allocatedBefore;
        report = finish(report);
        return new PerfResult(
                plan.test().toString(),
                model,
                meeting.device().queryPort(1).link(),
                report.size(),
                report.operations(),
                report.seconds(),
                latencyUsAt(50),
                latencyUsAt(99),
                report.operations() * (double) report.size() / report.seconds() / 1e9,
                report.operations() / report.seconds() / 1e6,
                (double) allocated / Math.max(1, operations),
                0,
                0,
                null);
    }

    /** Each tool has its own number of barriers. */
    private void connect() {
        talk.greet(plan.path()
                .find(QueuePairAttribute.PATH_MTU)
                .orElse(meeting.device().queryPort(1).mtu()));
        for (int pair = 0; pair < plan.queuePairs(); pair++) {
            traffic.connect(pair, talk.exchange(traffic.own.get(pair)));
        }
        if (traffic.sends() || plan.test().isLatency()) {
            barrier();
        }
        traffic.own.forEach(key -> talk.exchange(key));
        barrier();
    }

    private void barrier() {
        talk.exchange(traffic.own.getFirst());
    }

    /** Of a ping-pong of WRITEs, the server sends the first. */
    private long move() {
        if (plan.test().isLatency()) {
            return meeting.isServer() && !plan.test().isPingPong()
                    ? 0
                    : traffic.takeTurns(plan.test() == PerfTest.WRITE_LAT ? !meeting.isServer() : meeting.isServer());
        }
        return !meeting.isServer() ? traffic.stream() : traffic.sends() ? traffic.drain() : 0;
    }

    /** A server whose memory is all that the test uses sees nothing of it, and is told the result. */
    private PerftestProtocol.Report finish(PerftestProtocol.Report own) {
        PerftestProtocol.Report report = own;
        if (plan.test() != PerfTest.WRITE_LAT) {
            if (meeting.isServer()) {
                channel.awaitMessage(traffic.completions::packetsReceived);
            }
            barrier();
        }
        if (!plan.test().isLatency() && !traffic.sends()) {
            PerftestProtocol.Report theirs = talk.exchange(own);
            report = meeting.isServer() && Double.isFinite(theirs.seconds()) && theirs.seconds() > 0 ? theirs : own;
            barrier();
        }
        channel.sayDone();
        return report;
    }

    private @Nullable Double latencyUsAt(double percentile) {
        return traffic.roundTripsNs.getTotalCount() == 0
                ? null
                : traffic.roundTripsNs.getValueAtPercentile(percentile)
                        / (plan.test().isPingPong() ? 2e3 : 1e3);
    }
}
