package io.hotverbs.traffic.soak;

import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.remote.CmConnections;
import io.hotverbs.traffic.remote.CompletionCounter;
import io.hotverbs.traffic.remote.Swapper;
import io.hotverbs.traffic.rig.Pauses;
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
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** Lends memory to a {@link SoakClient}, and sends each of its messages back. The client does the checking. */
public final class SoakServer {

    private record Line(QueuePair pair, MemoryRegion memory, Connection connection) {}

    private final SoakProtocol protocol;
    private final ProtectionDomain domain;
    private final CompletionQueue completions;
    private final Map<Integer, Line> lines = new HashMap<>();
    private final Queue<BooleanSupplier> unposted = new ArrayDeque<>();
    private long messages;
    private long bytes;

    private SoakServer(Context context, SoakProtocol protocol) {
        this.protocol = protocol;
        domain = context.createProtectionDomain();
        completions = protocol.createCompletionQueue(context);
    }

    public static SoakResult run(DeviceAdmin devices, Meeting meeting) {
        try (Context context = meeting.device().open();
                Listener listener = CmConnections.listen(context, meeting)) {
            ConnectionRequest first = CmConnections.first(listener);
            while (SoakProtocol.of(first.privateData()).isEmpty()) {
                first.reject();
                first = CmConnections.first(listener);
            }
            var server =
                    new SoakServer(context, SoakProtocol.of(first.privateData()).orElseThrow());
            Gid client = first.peer();
            server.accept(first);
            try (var swapper = new Swapper(
                    devices, meeting, 2L * meeting.swaps() * SoakProtocol.SLOTS * server.protocol.queuePairs())) {
                return CompletionCounter.blaming(client, () -> {
                    server.acceptTheRest(listener, client, meeting.patience());
                    return server.serve(swapper, meeting.patience());
                });
            }
        }
    }

    private void acceptTheRest(Listener listener, Gid client, Duration patience) {
        while (lines.size() < protocol.queuePairs()) {
            ConnectionRequest next = Waits.on(() -> listener.await(patience))
                    .orElseThrow(() -> new WorkloadException(
                            "it has made only " + lines.size() + " of its " + protocol.queuePairs() + " connections"));
            if (next.peer().equals(client)) {
                accept(next);
            } else {
                next.reject();
            }
        }
    }

    private void accept(ConnectionRequest request) {
        QueuePair pair = protocol.createPair(domain, completions);
        MemoryRegion memory = domain.allocate(
                protocol.bytesPerPair(),
                Access.LOCAL_WRITE,
                Access.REMOTE_WRITE,
                Access.REMOTE_READ,
                Access.REMOTE_ATOMIC);
        byte[] offer = ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                .putLong(memory.remote().address())
                .putInt(memory.remote().key())
                .array();
        var line = new Line(pair, memory, request.accept(pair, ConnectionOptions.DEFAULT.withPrivateData(offer)));
        lines.put(pair.number(), line);
        for (int slot = 0; slot < SoakProtocol.SLOTS; slot++) {
            receive(line, slot);
        }
    }

    private SoakResult serve(Swapper swapper, Duration patience) {
        long startNs = System.nanoTime();
        var poller = new Poller(completions, patience, completion -> {
            onCompletion(completion);
            swapper.step();
        });
        Connection any = lines.values().iterator().next().connection();
        while (!CmConnections.hasEnded(any)) {
            while (!unposted.isEmpty() && unposted.element().getAsBoolean()) {
                unposted.remove();
            }
            poller.poll();
        }
        Pauses pauses = swapper.finish();
        return new SoakResult(
                messages,
                bytes,
                0,
                0,
                0,
                0,
                pauses.count(),
                pauses.microsecondsAt(50),
                pauses.microsecondsAt(99),
                0,
                0,
                0,
                0,
                0,
                (System.nanoTime() - startNs) / 1e9);
    }

    private void onCompletion(Completion completion) {
        Line line = requireNonNull(lines.get(completion.queuePairNumber()));
        int slot = (int) completion.id();
        if (completion.opcode().isReceive()) {
            long length = completion.length();
            int immediate = completion.immediate();
            messages++;
            bytes += length;
            unposted.add(() -> line.pair()
                    .sendWithImmediate(
                            slot, line.memory(), protocol.messageAt(slot), length, immediate, SendFlags.NONE));
        } else {
            receive(line, slot);
        }
    }

    private void receive(Line line, int slot) {
        unposted.add(() -> line.pair().receive(slot, line.memory(), protocol.messageAt(slot), protocol.size()));
    }
}
