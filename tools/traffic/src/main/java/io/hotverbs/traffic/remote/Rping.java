package io.hotverbs.traffic.remote;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.PingResult;
import io.hotverbs.traffic.RpingPlan;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Partner;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Either end of {@code rping}: the server READs each text from the client, and WRITEs it back. */
public final class Rping {

    /** Every message is an address, a key and a length. */
    private static final int MESSAGE_BYTES = 16;

    private static final int FIRST_LETTER = 65;
    private static final int LETTERS = 58;

    /** A server does not know how many pings will come. */
    private static final int PINGS_PER_SERVERS_SWAP = 5;

    private final Meeting meeting;
    private final RpingPlan plan;
    private final CompletionCounter completions;
    private final QueuePair pair;
    private final MemoryRegion messages;
    private final MemoryRegion source;
    private final MemoryRegion sink;
    private long sends;
    private long receives;
    private long pings;
    private long bytes;

    private Rping(Context context, Meeting meeting, RpingPlan plan) {
        this.meeting = meeting;
        this.plan = plan;
        ProtectionDomain domain = context.createProtectionDomain();
        CompletionQueue queue = context.createCompletionQueue(8);
        pair = domain.createQueuePair(
                QueuePairSpec.reliable(queue).sendDepth(4).receiveDepth(2).signalAll());
        completions = new CompletionCounter(queue, pair, meeting, _ -> {});
        messages = domain.allocate(2 * MESSAGE_BYTES, Access.LOCAL_WRITE);
        source = domain.allocate(plan.size(), Access.REMOTE_READ);
        sink = domain.allocate(
                meeting.isServer() ? RpingPlan.MAX_SIZE : plan.size(), Access.LOCAL_WRITE, Access.REMOTE_WRITE);
    }

    public static PingResult run(DeviceAdmin devices, Meeting meeting, RpingPlan plan) {
        try (Context context = meeting.device().open()) {
            var rping = new Rping(context, meeting, plan);
            Connection connection = rping.connect(context);
            long pings = meeting.isServer()
                    ? 2L * PINGS_PER_SERVERS_SWAP * meeting.swaps()
                    : Math.min(plan.count(), 100L * meeting.swaps());
            try (var swapper = new Swapper(devices, meeting, pings)) {
                return Partner.blaming(connection.peer(), () -> rping.play(connection, swapper));
            }
        }
    }

    private Connection connect(Context context) {
        ConnectionOptions options = CmConnections.optionsFor(plan.path());
        if (!meeting.isServer()) {
            return CmConnections.dial(context, pair, meeting, options);
        }
        try (Listener listener = CmConnections.listen(context, meeting)) {
            return CmConnections.nextRequest(listener).accept(pair, options);
        }
    }

    private PingResult play(Connection connection, Swapper swapper) {
        long startNs = System.nanoTime();
        completions.post(this::receive);
        while (meeting.isServer() ? answer(connection) : pings < plan.count() && ping()) {
            swapper.advanceTo(++pings);
        }
        double seconds = (System.nanoTime() - startNs) / 1e9;
        connection.disconnect();
        return new PingResult(
                "rping",
                connection.peer().toString(),
                pings,
                bytes,
                seconds,
                seconds * 1e6 / Math.max(1, pings),
                plan.validates() && !meeting.isServer(),
                swapper.finish().count());
    }

    private boolean ping() {
        byte[] heading = ("rdma-ping-" + pings + ": ").getBytes(StandardCharsets.US_ASCII);
        MemorySegment text = source.memory().copyFrom(MemorySegment.ofArray(heading));
        for (int at = heading.length; at < plan.size() - 1; at++) {
            text.set(JAVA_BYTE, at, (byte) (FIRST_LETTER + (pings + at - heading.length) % LETTERS));
        }
        for (MemoryRegion offered : List.of(source, sink)) {
            RemoteRegion remote = offered.remote();
            messages.memory()
                    .asByteBuffer()
                    .putLong(remote.address())
                    .putInt(remote.key())
                    .putInt(plan.size());
            send();
            completions.await(sends, ++receives);
            completions.post(this::receive);
        }
        if (plan.validates() && sink.memory().mismatch(text) >= 0) {
            throw new WorkloadException("ping " + pings + " came back changed at byte "
                    + sink.memory().mismatch(text));
        }
        show(plan.size());
        return true;
    }

    /** Returns false if the client has disconnected, which it may do in mid-ping. */
    private boolean answer(Connection connection) {
        try {
            if (!awaitOffer(connection)) {
                return false;
            }
            RemoteRegion offered = takeOffer();
            complete(() -> pair.read(1, sink, 0, offered.length(), offered, 0, SendFlags.NONE));
            send();
            if (!awaitOffer(connection)) {
                return false;
            }
            RemoteRegion wanted = takeOffer();
            int length = Math.min(show((int) offered.length()) + 1, (int) offered.length());
            complete(() -> pair.write(1, sink, 0, length, wanted, 0, SendFlags.NONE));
            send();
            return true;
        } catch (WorkloadException failure) {
            if (connection.state() != ConnectionState.DISCONNECTED) {
                throw failure;
            }
            return false;
        }
    }

    private boolean awaitOffer(Connection connection) {
        while (completions.received == receives) {
            if (CmConnections.hasEnded(connection)) {
                Waits.on(connection::awaitEstablished);
                return false;
            }
            completions.poll();
        }
        return true;
    }

    private RemoteRegion takeOffer() {
        completions.await(sends, ++receives);
        ByteBuffer offer = messages.memory().asByteBuffer().position(MESSAGE_BYTES);
        long address = offer.getLong();
        int key = offer.getInt();
        long length = Integer.toUnsignedLong(offer.getInt());
        if (length > RpingPlan.MAX_SIZE) {
            throw new WorkloadException("it offers " + length + " bytes, and a ping has at most " + RpingPlan.MAX_SIZE);
        }
        completions.post(this::receive);
        return new RemoteRegion(address, length, key);
    }

    /** Returns the length of the text in the sink. */
    private int show(int size) {
        int length = 0;
        while (length < size && sink.memory().get(JAVA_BYTE, length) != 0) {
            length++;
        }
        bytes += 2L * size;
        if (plan.texts() != null) {
            plan.texts()
                    .accept(new String(sink.memory().asSlice(0, length).toArray(JAVA_BYTE), StandardCharsets.US_ASCII));
        }
        return length;
    }

    private boolean receive() {
        return pair.receive(0, messages, MESSAGE_BYTES, MESSAGE_BYTES);
    }

    private void send() {
        completions.post(() -> pair.send(1, messages, 0, MESSAGE_BYTES, SendFlags.NONE));
        sends++;
    }

    private void complete(BooleanSupplier request) {
        completions.post(request);
        completions.await(++sends, receives);
    }
}
