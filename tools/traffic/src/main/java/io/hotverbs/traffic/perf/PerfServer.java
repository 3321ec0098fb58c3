package io.hotverbs.traffic.perf;

import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.rig.ControlChannel;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.admin.CardSpec;
import java.time.Duration;
import java.util.Map;

/** The passive end of a measurement. It answers run after run, until the client says that it has had enough. */
public final class PerfServer {
    /** Asks for a server. */
    public record Order(
            PerfTest test, String model, Map<String, String> settings, String link, long size, PerfPlan.Load load) {}

    record Ready(long compilerMs) {}

    enum Next {
        RUN,
        SWAP,
        END
    }

    record Step(Next next) {}

    /** What the server saw of one run. */
    record Report(long allocatedBytes, long received, long counter, PerfEnd.Receipts receipts) {}

    /** The target of WRITEs sees no completion for a whole run. A client that dies is noticed by the link. */
    private static final Duration PATIENCE = Duration.ofDays(365);

    private final PerfEnd end;
    private final PerfTest test;
    private byte mark;

    private PerfServer(PerfEnd end, PerfTest test) {
        this.end = end;
        this.test = test;
    }

    public static void serve(Services services, Order order, ControlChannel client) {
        try (var testbed = new Testbed(services, "perf");
                Context context = testbed.plug(
                                name -> CardSpec.of(name, order.model()).link(order.link()), order.settings())
                        .open();
                var _ = new CorePin(false)) {
            var server = new PerfServer(
                    new PerfEnd(
                            context,
                            new PerfPlan(
                                    order.test(),
                                    order.model(),
                                    order.settings(),
                                    order.link(),
                                    order.size(),
                                    Duration.ZERO,
                                    order.load()),
                            client,
                            PATIENCE),
                    order.test());
            for (Next next = client.expect(Step.class).next();
                    next != Next.END;
                    next = client.expect(Step.class).next()) {
                if (next == Next.SWAP) {
                    server.end.swap(services, testbed);
                }
                server.end.clearIncoming();
                PerfEnd.Receipts before = server.end.receipts();
                if (next == Next.RUN) {
                    JitCompiler.letFinish();
                }
                client.say(new Ready(JitCompiler.workedMs()));
                client.say(server.run(before));
            }
        }
    }

    private Report run(PerfEnd.Receipts before) {
        end.stopped = 0;
        end.received = 0;
        mark = 0;

        long allocatedBefore = end.heap.allocatedBytes();
        while (end.stopped < end.pairs.length) {
            step();
        }
        long allocated = end.heap.allocatedBytes() - allocatedBefore;
        // The ACK of the stop goes out with the next round, and the client is waiting for it.
        end.poll();
        switch (test) {
            case SEND_LAT, SEND_BW, WRITE_LAT, WRITE_BW -> end.requireDataArrived();
            case READ_LAT, READ_BW, ATOMIC_LAT, ATOMIC_BW -> {}
        }
        return new Report(
                allocated,
                end.received,
                test.isAtomic() ? end.incomingWord() : 0,
                end.receipts().since(before));
    }

    private void step() {
        long receivedBefore = end.received;
        end.poll();
        if (test == PerfTest.SEND_LAT && end.received != receivedBefore) {
            end.post(false);
            end.pairs[0].postReceives();
        } else if (test == PerfTest.WRITE_LAT && end.incomingMark() != mark) {
            mark = end.incomingMark();
            end.markOutgoing(mark);
            end.post(false);
        }
    }
}
