package io.hotverbs.channel.protocol;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One queue pair that carries a stream, with the stream's rings registered on its device. One thread at a time uses it. */
public final class RcConnection {
    static final int DEPTH = 32;

    private static final int WRITES_PER_SIGNAL = DEPTH / 4;
    private static final int RECEIVES_PER_POST = DEPTH / 4;

    /** A ring that has been replaced, and the count of requests after which none reads it any more. */
    private record Retired(Ring ring, int afterSends) {}

    public final int seat;
    public final QueuePair pair;

    private final QueueGroup group;
    private final IdentityHashMap<Ring, MemoryRegion> regions = new IdentityHashMap<>(4);
    private final Queue<Retired> retired = new ArrayDeque<>(1);

    // These count requests, and may wrap.
    private int sendsPosted;
    private int sendsDone;
    private int receivesPosted;
    private int receivesDone;
    private int statusesPosted;
    private int statusesReceived;

    /** A bit for each request in the send queue that will leave a completion, from the oldest. */
    private long signalled;

    RcConnection(QueueGroup group, int seat) {
        this.group = group;
        this.seat = seat;
        pair = group.domain.createQueuePair(
                QueuePairSpec.reliable(group.completions).sendDepth(DEPTH).receiveDepth(DEPTH));
    }

    /** Returns false while registering would block, because the device is parked. */
    boolean canRegister() {
        return group.device.state() == DeviceState.ACTIVE;
    }

    void register(Ring ring, Access... access) {
        regions.put(ring, group.domain.register(asRegistered(ring.memory), access));
    }

    /** A real card refuses memory that could be freed under it. A ring is freed only after its region has been closed. */
    @SuppressWarnings("restricted")
    private MemorySegment asRegistered(MemorySegment memory) {
        return group.device.supports(Capability.PINNED_MEMORY) ? memory.reinterpret(Arena.global(), null) : memory;
    }

    RemoteRegion remote(Ring ring) {
        return requireNonNull(regions.get(ring)).remote();
    }

    /** Frees a ring that the peer no longer writes to. */
    void free(Ring ring) {
        requireNonNull(regions.remove(ring)).close();
        ring.free();
    }

    /** Frees a ring once the requests that have been posted so far are done. */
    void freeAfterSends(Ring ring) {
        retired.add(new Retired(ring, sendsPosted));
    }

    int sendsInFlight() {
        return sendsPosted - sendsDone;
    }

    /** Posts a WRITE that the peer does not see until a status follows. Like the next two, it returns false if there is no room. */
    boolean write(Ring from, long position, int length, RemoteRegion to) {
        return sendsInFlight() < DEPTH
                && onPosted(
                        pair.write(
                                nextId(),
                                requireNonNull(regions.get(from)),
                                Ring.offsetOf(position, from.size),
                                length,
                                to,
                                Ring.offsetOf(position, to.length()),
                                SendFlags.NONE),
                        false);
    }

    boolean writeWithImmediate(Ring from, long position, int length, RemoteRegion to, int immediate) {
        boolean signals = sendsInFlight() - (Long.SIZE - Long.numberOfLeadingZeros(signalled)) >= WRITES_PER_SIGNAL - 1;
        return sendsInFlight() < DEPTH
                && onPosted(
                        pair.writeWithImmediate(
                                nextId(),
                                requireNonNull(regions.get(from)),
                                Ring.offsetOf(position, from.size),
                                length,
                                to,
                                Ring.offsetOf(position, to.length()),
                                immediate,
                                signals ? SendFlags.SIGNALED : SendFlags.NONE),
                        signals);
    }

    boolean tell(Status status) {
        if (sendsInFlight() == DEPTH) {
            return false;
        }
        long at = QueueGroup.slotAt(seat, DEPTH + (sendsPosted & (DEPTH - 1)));
        int length = status.writeTo(slot(at, Status.BYTES), statusesPosted + 1);
        boolean taken = onPosted(pair.send(nextId(), group.slots, at, length, SendFlags.SIGNALED), true);
        statusesPosted += taken ? 1 : 0;
        return taken;
    }

    private long nextId() {
        return QueueGroup.idOf(seat, sendsPosted);
    }

    private boolean onPosted(boolean taken, boolean signals) {
        if (taken) {
            signalled |= (signals ? 1L : 0) << sendsInFlight();
            sendsPosted++;
        }
        return taken;
    }

    void onSendCompleted(Completion completion) {
        int done = Long.numberOfTrailingZeros(signalled) + 1;
        requireInSequence(signalled != 0 && (int) completion.id() == sendsDone + done - 1);
        signalled >>>= done;
        sendsDone += done;
        while (!retired.isEmpty() && sendsDone - retired.element().afterSends >= 0) {
            free(retired.remove().ring);
        }
    }

    /** Receives are posted several at a time. */
    boolean lacksReceives() {
        return receivesPosted - receivesDone <= DEPTH - RECEIVES_PER_POST;
    }

    void postReceives() {
        while (receivesPosted - receivesDone < DEPTH
                && pair.receive(
                        QueueGroup.idOf(seat, receivesPosted),
                        group.slots,
                        QueueGroup.slotAt(seat, receivesPosted & (DEPTH - 1)),
                        Status.BYTES)) {
            receivesPosted++;
        }
    }

    /** Returns the status that has arrived, or null for data. */
    @Nullable
    Status onReceived(Completion completion) {
        long at = QueueGroup.slotAt(seat, receivesDone & (DEPTH - 1));
        requireInSequence((int) completion.id() == receivesDone++);
        if (completion.opcode() == CompletionOpcode.RECEIVE_WRITE_WITH_IMMEDIATE) {
            return null;
        }
        if (completion.length() != Status.BYTES && completion.length() != Status.FIRST_VERSIONS_BYTES) {
            throw new VerbsException(Errno.EINVAL, "the peer has sent a status of " + completion.length() + " bytes");
        }
        ByteBuffer status = slot(at, completion.length());
        statusesReceived++;
        requireInSequence(status.getInt(Status.SERIAL_AT) == statusesReceived || status.getInt(Status.SERIAL_AT) == 0);
        return Status.readFrom(status);
    }

    /** The totals in the next status would make up for a lost one, and so hide a device that breaks the guarantees of RC. */
    private static void requireInSequence(boolean inSequence) {
        if (!inSequence) {
            throw new VerbsException(Errno.EIO, "a message or its completion was lost or repeated");
        }
    }

    private ByteBuffer slot(long at, long length) {
        return group.slots.memory().asSlice(at, length).asByteBuffer();
    }

    /** Call it once. The completions that it leaves behind must be ignored. */
    public void close() {
        pair.close();
        regions.values().forEach(MemoryRegion::close);
        retired.forEach(old -> old.ring.free());
        group.vacate(seat);
    }
}
