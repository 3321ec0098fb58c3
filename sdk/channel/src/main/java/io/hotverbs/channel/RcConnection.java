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

    /** Returns false if that is not possible now. A status must follow before the next write. */
    boolean write(long position, int length) {
        return statusesPosted - statusesDone < SLOTS
                && pair.write(
                        0,
                        outgoing,
                        Ring.offsetOf(position),
                        length,
                        peerRing,
                        Ring.offsetOf(position),
                        SendFlags.NONE);
    }

    /** Returns false if that is not possible now. */
    boolean tell(Status status) {
        if (statusesPosted - statusesDone == SLOTS) {
            return false;
        }
        long slot = SLOTS + statusesPosted % SLOTS;
        status.writeTo(slotAt(slot));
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
                listener.accept(Status.readFrom(slotAt(completion.id())));
                freeReceives.add((int) completion.id());
            } else {
                statusesDone++;
            }
        });
        while (!freeReceives.isEmpty()
                && pair.receive(
                        freeReceives.element(), slots, (long) freeReceives.element() * Status.BYTES, Status.BYTES)) {
            freeReceives.remove();
        }
        return count;
    }

    private ByteBuffer slotAt(long slot) {
        return slots.memory().asSlice(slot * Status.BYTES, Status.BYTES).asByteBuffer();
    }

    /** This blocks while the device is parked. */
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
