package io.hotverbs.traffic.demo;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.traffic.file.FileStream;
import io.hotverbs.traffic.rig.ControlChannel;
import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One end of a byte stream over a ring of slots. The sender WRITEs a slot and then SENDs its length, since TID RDMA
 * carries no immediate data. The receiver gives the slot back with an empty SEND. An empty slot ends the stream. Both ends hash what passes.
 */
final class SlotStream {
    static final int SLOT_BYTES = 256 * 1024;

    private static final int SLOTS = 16;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    record Hello(Endpoint endpoint, RemoteRegion slots) {}

    record Connected() {}

    private final QueuePair pair;
    private final MemoryRegion slots;
    private final RemoteRegion peerSlots;
    private final Poller poller;
    private final MessageDigest digest = FileStream.sha256();
    private final int[] lengths = new int[SLOTS];
    private long posted;
    private long completed;
    private long arrived;
    private long bytes;

    SlotStream(Context context, ControlChannel other) {
        ProtectionDomain domain = context.createProtectionDomain();
        CompletionQueue completions = context.createCompletionQueue(2 * SLOTS + 1);
        // One receive more than the peer can use, so that its death always shows as a flushed one.
        pair = domain.createQueuePair(
                QueuePairSpec.reliable(completions).sendDepth(2 * SLOTS).receiveDepth(SLOTS + 1));
        slots = domain.allocate((long) SLOTS * SLOT_BYTES, LOCAL_WRITE, REMOTE_WRITE);
        poller = new Poller(completions, PATIENCE, this::onCompletion);
        other.say(new Hello(pair.endpoint(), slots.remote()));
        Hello peer = other.expect(Hello.class);
        peerSlots = peer.slots();
        pair.connect(peer.endpoint());
        postReceives();
        other.say(new Connected());
        other.expect(Connected.class);
    }

    private void onCompletion(Completion completion) {
        if (completion.opcode().isReceive()) {
            lengths[(int) (arrived++ % SLOTS)] = completion.immediate();
        } else {
            completed++;
        }
    }

    private void postReceives() {
        while (pair.receive(0, slots, 0, 0)) {
            // Until the queue is full.
        }
    }

    private void pollUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            poller.poll();
            postReceives();
        }
    }

    private long nextOffset() {
        return posted % SLOTS * SLOT_BYTES;
    }

    /** Waits for a free slot, and returns it to be filled. */
    ByteBuffer claim() {
        pollUntil(() -> posted - Math.min(arrived, completed) < SLOTS);
        return slots.memory().asSlice(nextOffset(), SLOT_BYTES).asByteBuffer();
    }

    /** Sends what has been put into the claimed slot. */
    void send(ByteBuffer slot) {
        int length = slot.position();
        count(slot.flip());
        pollUntil(() -> pair.write(posted, slots, nextOffset(), length, peerSlots, nextOffset(), SendFlags.NONE));
        pollUntil(() -> pair.sendWithImmediate(posted, slots, 0, 0, length, SIGNALED));
        posted++;
    }

    /** Ends the stream, and waits until the receiver has taken all of it. */
    void end() {
        send(claim());
        pollUntil(() -> arrived == posted);
    }

    /** Waits for the next slot, hands its bytes to {@code sink}, and returns false if it was the end of the stream. */
    boolean receive(Consumer<ByteBuffer> sink) {
        pollUntil(() -> arrived > posted);
        int length = lengths[(int) (posted % SLOTS)];
        ByteBuffer slot = slots.memory().asSlice(nextOffset(), length).asByteBuffer();
        count(slot.duplicate());
        sink.accept(slot);
        pollUntil(() -> pair.send(posted, slots, 0, 0, SIGNALED));
        posted++;
        return length > 0;
    }

    private void count(ByteBuffer data) {
        bytes += data.remaining();
        digest.update(data);
    }

    long bytes() {
        return bytes;
    }

    /** Returns the hash of the whole stream, once. */
    String finishHash() {
        return HexFormat.of().formatHex(digest.digest());
    }
}
