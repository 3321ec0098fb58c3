package io.hotverbs.channel;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One connection that carries a stream. Data is WRITTEN into the peer's ring, and a SEND with a {@link Status} announces it. */
final class RcConnection implements AutoCloseable {
    private static final int SLOTS = 32;

    /** A status ends in its serial number on this connection. Version 0.1.0 leaves 0 there. */
    private static final int SERIAL_AT = Status.BYTES - Integer.BYTES;

    /** A device that cannot wake a thread is polled this often. */
    private static final long POLL_INTERVAL_NS = 200_000;

    final Device device;
    final QueuePair pair;

    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final @Nullable CompletionChannel wakeUps;
    private final CompletionQueue completions;
    private final MemoryRegion outgoing;
    private final MemoryRegion incoming;

    /** The slots of the statuses that arrive, and then of those that leave. */
    private final MemoryRegion slots;

    private final Deque<Integer> freeReceives = new ArrayDeque<>();
    private @Nullable Connection cmId;
    private RemoteRegion peerRing = new RemoteRegion(0, 0, 0);
    private long statusesPosted;
    private long statusesDone;
    private int statusesReceived;

    /** {@code onClose} runs last, also if this throws. */
    RcConnection(Context context, Ring out, Ring in, Runnable onClose) {
        closers.push(onClose);
        try {
            device = context.device();
            ProtectionDomain domain = context.createProtectionDomain();
            closers.push(domain::close);
            var spec = CompletionQueueSpec.of(3 * SLOTS);
            wakeUps = device.supports(Capability.COMPLETION_CHANNELS) ? context.createCompletionChannel() : null;
            if (wakeUps != null) {
                closers.push(wakeUps::close);
                spec.channel(wakeUps);
            }
            completions = context.createCompletionQueue(spec);
            closers.push(completions::close);
            outgoing = keep(domain.register(out.memory));
            incoming = keep(domain.register(in.memory, Access.LOCAL_WRITE, Access.REMOTE_WRITE));
            slots = keep(domain.register(Arena.ofAuto().allocate(2L * SLOTS * Status.BYTES), Access.LOCAL_WRITE));
            pair = domain.createQueuePair(
                    QueuePairSpec.reliable(completions).sendDepth(2 * SLOTS).receiveDepth(SLOTS));
            closers.push(pair::close);
            IntStream.range(0, SLOTS).forEach(freeReceives::add);
        } catch (VerbsException refusal) {
            close();
            throw refusal;
        }
    }

    private MemoryRegion keep(MemoryRegion region) {
        closers.push(region::close);
        return region;
    }

    RemoteRegion ring() {
        return incoming.remote();
    }

    Connection own(Connection made) {
        closers.push(made::close);
        cmId = made;
        return made;
    }

    void aimAt(RemoteRegion ring) {
        peerRing = ring;
    }

    Gid peer() {
        return requireNonNull(cmId).peer();
    }

    boolean hasEnded() {
        ConnectionState state = requireNonNull(cmId).state();
        return state != ConnectionState.CONNECTING && state != ConnectionState.ESTABLISHED;
    }

    boolean isIdle() {
        return statusesDone == statusesPosted;
    }

    /** Posts a WRITE of a stretch of the ring, or returns false if there is no room. A status must follow before the next one. */
    boolean write(long position, int length) {
        long at = Ring.offsetOf(position);
        return statusesPosted - statusesDone < SLOTS
                && pair.write(0, outgoing, at, length, peerRing, at, SendFlags.NONE);
    }

    /** Posts a SEND of a status, or returns false if there is no room. */
    boolean tell(Status status) {
        if (statusesPosted - statusesDone == SLOTS) {
            return false;
        }
        long slot = SLOTS + statusesPosted % SLOTS;
        status.writeTo(slotAt(slot).putInt(SERIAL_AT, (int) statusesPosted + 1));
        boolean taken = pair.send(slot, slots, slot * Status.BYTES, Status.BYTES, SendFlags.SIGNALED);
        statusesPosted += taken ? 1 : 0;
        return taken;
    }

    /** Hands over the statuses that have arrived, or throws why the connection has failed. Returns how many requests have completed. */
    int poll(Consumer<Status> listener) {
        int count = completions.poll(3 * SLOTS, completion -> {
            if (!completion.succeeded()) {
                throw new VerbsException(Errno.EIO, completion.explain());
            }
            if (completion.opcode().isReceive()) {
                ByteBuffer status = slotAt(completion.id());
                statusesReceived++;
                requireInSequence(status.getInt(SERIAL_AT) == statusesReceived || status.getInt(SERIAL_AT) == 0);
                listener.accept(Status.readFrom(status));
                freeReceives.add((int) completion.id());
            } else {
                requireInSequence(completion.id() == SLOTS + statusesDone++ % SLOTS);
            }
        });
        while (!freeReceives.isEmpty()
                && pair.receive(
                        freeReceives.element(), slots, (long) freeReceives.element() * Status.BYTES, Status.BYTES)) {
            freeReceives.remove();
        }
        return count;
    }

    /** The totals in the next status would make up for a lost one, and so hide a device that breaks the guarantees of RC. */
    private static void requireInSequence(boolean inSequence) {
        if (!inSequence) {
            throw new VerbsException(Errno.EIO, "a message or its completion was lost or repeated");
        }
    }

    private ByteBuffer slotAt(long slot) {
        return slots.memory().asSlice(slot * Status.BYTES, Status.BYTES).asByteBuffer();
    }

    /** Asks for a wake-up at the next completion. It blocks while the device is parked. */
    void arm() {
        if (wakeUps != null) {
            completions.arm();
        }
    }

    void await(Duration atMost) throws InterruptedException {
        if (wakeUps == null) {
            LockSupport.parkNanos(POLL_INTERVAL_NS);
        } else {
            var _ = wakeUps.await(atMost);
        }
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
