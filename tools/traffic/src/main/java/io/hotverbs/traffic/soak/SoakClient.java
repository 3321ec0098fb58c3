package io.hotverbs.traffic.soak;

import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.traffic.remote.CmConnections;
import io.hotverbs.traffic.remote.Swapper;
import io.hotverbs.traffic.rig.Partner;
import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.time.Duration;
import java.util.List;

/** Runs {@link VerifiedTraffic} against a {@link SoakServer} on any host. */
public final class SoakClient {

    /** Per queue pair. It is enough for the server, which swaps sooner, to make as many swaps meanwhile. */
    private static final long MESSAGES_PER_SWAP = 40;

    private SoakClient() {}

    /** It goes on for {@code duration}, and until it has made its swaps. */
    public static SoakResult run(
            DeviceAdmin devices,
            Meeting meeting,
            int queuePairs,
            int size,
            Duration duration,
            QueuePairAttributes path,
            long seed) {
        var protocol = new SoakProtocol(queuePairs, size);
        protocol.requireFit();
        try (Context context = meeting.device().open()) {
            VerifiedTraffic traffic = connect(context, meeting, protocol, path, seed);
            meeting.notices().accept("Connected to " + meeting.server());
            try (var swapper = new Swapper(devices, meeting, 2 * MESSAGES_PER_SWAP * meeting.swaps() * queuePairs)) {
                return Partner.blaming(requireNonNull(meeting.server()), () -> {
                    long startNs = System.nanoTime();
                    Tally tally = traffic.run(() -> {
                        swapper.advanceTo(traffic.tally.messages.get());
                        if (swapper.isDone() && System.nanoTime() - startNs >= duration.toNanos()) {
                            traffic.finish();
                        }
                    });
                    if (!traffic.isOver()) {
                        throw Poller.silentFor(meeting.patience());
                    }
                    return tally.result(swapper.finish(), 0, List.of(), seed, startNs);
                });
            }
        }
    }

    static VerifiedTraffic connect(
            Context context, Meeting meeting, SoakProtocol protocol, QueuePairAttributes path, long seed) {
        int window = SoakEnd.windowFor(EchoedFlow.MAX_WINDOW, 2, protocol.queuePairs(), protocol.size());
        var shape = new SoakEnd.Shape(protocol.queuePairs(), window, protocol.size(), false, seed);
        var end = new SoakEnd(context, shape, seed, new Tally());
        ConnectionOptions options = CmConnections.optionsFor(path).withPrivateData(protocol.toPrivateData());
        for (int i = 0; i < protocol.queuePairs(); i++) {
            QueuePair pair = end.createQueuePair();
            Connection connection = CmConnections.dial(context, pair, meeting, options);
            var flow = new EchoedFlow(end, pair, protocol, protocol.regionIn(connection.privateData()));
            end.route(pair, flow, flow);
        }
        return new VerifiedTraffic(meeting.patience(), end);
    }
}
