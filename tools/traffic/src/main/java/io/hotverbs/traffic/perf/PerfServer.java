package io.hotverbs.traffic.perf;

import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.rig.ControlChannel;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.CardSpec;
import java.time.Duration;

/** The passive end of a measurement. It answers run after run, until the client says that it has had enough. */
public final class PerfServer {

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

    public static void serve(Services services, PerfPlan plan, ControlChannel client) {
        try (var testbed = new Testbed(services, "perf")) {
            Device device = testbed.plug(name -> CardSpec.of(name, plan.model()).link(plan.link()), plan.settings());
            serve(device, plan, client, () -> testbed.copies().renew(device.name()));
        }
    }

    static void serve(Device device, PerfPlan plan, ControlChannel client, Runnable swapProvider) {
        try (Context context = device.open();
                var _ = new CorePin(false)) {
            var server = new PerfServer(new PerfEnd(context, PerfSetup.of(plan), PATIENCE), plan.test());
            server.end.connectOver(client);
            for (Next next = client.expect(Step.class).next();
                    next != Next.END;
                    next = client.expect(Step.class).next()) {
                if (next == Next.SWAP) {
                    swapProvider.run();
                }
                server.end.reset();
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
        long counter = test.isAtomic() ? end.incomingWord() : 0;
        return new Report(allocated, end.received, counter, end.receipts().since(before));
    }

    private void step() {
        long receivedBefore = end.received;
        end.poll();
        if (test == PerfTest.SEND_LAT && end.received != receivedBefore) {
            end.post(0, false);
            end.pairs[0].postReceives();
        } else if (test == PerfTest.WRITE_LAT && end.incomingMark() != mark) {
            mark = end.incomingMark();
            end.markOutgoing(mark);
            end.post(0, false);
        }
    }
}
