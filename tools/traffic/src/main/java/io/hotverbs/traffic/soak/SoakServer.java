package io.hotverbs.traffic.soak;

import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.remote.CmConnections;
import io.hotverbs.traffic.remote.Swapper;
import io.hotverbs.traffic.rig.Partner;
import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** Lends memory to a {@link SoakClient}, and sends each of its messages back. The client does the checking. */
public final class SoakServer {

    /** Per queue pair. */
    private static final long ECHOES_PER_SWAP = 2;

    private record Accepted(QueuePair pair, MemoryRegion memory, Connection connection) {}

    private final SoakProtocol protocol;
    private final ProtectionDomain domain;
    private final CompletionQueue completions;
    private final Map<Integer, Accepted> byPairNumber = new HashMap<>();
    private final Queue<BooleanSupplier> unposted = new ArrayDeque<>();
    private final Tally tally = new Tally();

    private SoakServer(Context context, SoakProtocol protocol) {
        this.protocol = protocol;
        domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(2 * SoakProtocol.SLOTS * protocol.queuePairs());
    }

    public static SoakResult run(DeviceAdmin devices, Meeting meeting) {
        try (Context context = meeting.device().open();
                Listener listener = CmConnections.listen(context, meeting)) {
            ConnectionRequest first = CmConnections.nextRequest(listener);
            while (SoakProtocol.of(first.privateData()).isEmpty()) {
                first.reject();
                first = CmConnections.nextRequest(listener);
            }
            SoakProtocol protocol = SoakProtocol.of(first.privateData()).orElseThrow();
            var server = new SoakServer(context, protocol);
            Gid client = first.peer();
            server.accept(first);
            try (var swapper =
                    new Swapper(devices, meeting, 2 * ECHOES_PER_SWAP * meeting.swaps() * protocol.queuePairs())) {
                return Partner.blaming(client, () -> {
                    server.acceptTheRest(listener, client, meeting.patience());
                    return server.serve(swapper, meeting.patience());
                });
            }
        }
    }

    private void acceptTheRest(Listener listener, Gid client, Duration patience) {
        while (byPairNumber.size() < protocol.queuePairs()) {
            ConnectionRequest next = Waits.on(() -> listener.await(patience))
                    .orElseThrow(() -> new WorkloadException("it has made only " + byPairNumber.size() + " of its "
                            + protocol.queuePairs() + " connections"));
            if (next.peer().equals(client)) {
                accept(next);
            } else {
                next.reject();
            }
        }
    }

    private void accept(ConnectionRequest request) {
        QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(completions)
                .sendDepth(SoakProtocol.SLOTS)
                .receiveDepth(SoakProtocol.SLOTS));
        MemoryRegion memory = domain.allocate(
                protocol.bytesPerPair(),
                Access.LOCAL_WRITE,
                Access.REMOTE_WRITE,
                Access.REMOTE_READ,
                Access.REMOTE_ATOMIC);
        byte[] offer = SoakProtocol.toPrivateData(memory.remote());
        var accepted =
                new Accepted(pair, memory, request.accept(pair, ConnectionOptions.DEFAULT.withPrivateData(offer)));
        byPairNumber.put(pair.number(), accepted);
        for (int slot = 0; slot < SoakProtocol.SLOTS; slot++) {
            receive(accepted, slot);
        }
    }

    private SoakResult serve(Swapper swapper, Duration patience) {
        long startNs = System.nanoTime();
        var poller = new Poller(completions, patience, this::onCompletion);
        Connection any = byPairNumber.values().iterator().next().connection();
        while (!CmConnections.hasEnded(any)) {
            while (!unposted.isEmpty() && unposted.element().getAsBoolean()) {
                unposted.remove();
            }
            poller.poll();
            swapper.advanceTo(tally.messages.get());
        }
        return tally.result(swapper.finish(), 0, List.of(), 0, startNs);
    }

    private void onCompletion(Completion completion) {
        Accepted accepted = requireNonNull(byPairNumber.get(completion.queuePairNumber()));
        int slot = (int) completion.id();
        if (completion.opcode().isReceive()) {
            long length = completion.length();
            int immediate = completion.immediate();
            tally.countMessage(length);
            unposted.add(() -> accepted.pair()
                    .sendWithImmediate(
                            slot, accepted.memory(), protocol.messageAt(slot), length, immediate, SendFlags.SIGNALED));
        } else {
            receive(accepted, slot);
        }
    }

    private void receive(Accepted accepted, int slot) {
        unposted.add(() -> accepted.pair().receive(slot, accepted.memory(), protocol.messageAt(slot), protocol.size()));
    }
}
