package io.hotverbs.channel.protocol;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.OutOfLine;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One end of a stream, over one connection after another. One thread at a time uses it. A method that throws
 * {@link VerbsException} has found the connection broken, and the caller must {@link #detach} it.
 *
 * <p>Data is WRITTEN into the peer's ring. Its immediate data says how far the sender has read, so a request and its reply are one
 * message each. All else goes in a {@link Status}.
 */
public final class ByteStream {
    public static final int LEAST_BUFFER_BYTES = Ring.LEAST_BYTES;
    public static final int MOST_BUFFER_BYTES = Ring.MOST_BYTES;

    /** Immediate data has this many bits of the count of bytes read, and above them the size of the ring that was written to. */
    private static final int READ_BITS = 27;

    private static final int READ_MASK = (1 << READ_BITS) - 1;

    public final UUID id;
    public final int version;

    private final Inbound in;
    private final Outbound out;

    /** The flags that this side will raise once all that was written is sent. */
    private int endings;

    private int peerFlags;
    private int peerWantsBytes;
    private boolean hasBeenAttached;

    // These belong to the present connection.
    private @Nullable RcConnection connection;
    private boolean isAttached;
    private boolean maySpeak;
    private boolean mustTell;
    private boolean isProven;
    private long toldSent;
    private long toldRead;
    private int toldFlags;
    private int toldOutBytes;
    private int toldInBytes;

    /** The size of the peer's ring that the last WRITE went to. */
    private int writtenRingBytes;

    /** {@code bufferBytes} is how far each ring may grow. */
    public ByteStream(UUID id, int version, int bufferBytes) {
        this.id = id;
        this.version = version;
        int firstBytes = isFirstVersion() ? Greeting.FIRST_VERSIONS_RING_BYTES : Ring.LEAST_BYTES;
        int mostBytes = isFirstVersion() ? firstBytes : Ring.sizeFor(bufferBytes);
        in = new Inbound(firstBytes, mostBytes);
        try {
            out = new Outbound(firstBytes, mostBytes);
        } catch (VerbsException noMemory) {
            in.free();
            throw noMemory;
        }
    }

    private boolean isFirstVersion() {
        return version == Greeting.FIRST_VERSION;
    }

    /** Takes a connection that is about to be made, and returns what to tell the peer. It must have no other. */
    public Greeting greet(RcConnection next, int presencePort) {
        connection = next;
        in.moveTo(next);
        next.register(out.ring);
        return new Greeting(
                version, id, hasBeenAttached, in.received, next.remote(in.newest()), in.mostBytes(), presencePort);
    }

    /** Starts to use the connection. A server waits for the client's first message, since the client's pair may not be ready yet. */
    public void attach(Greeting peers, boolean speaksFirst) {
        out.rewindTo(peers);
        toldSent = out.sent;
        toldFlags = 0;
        hasBeenAttached = isAttached = mustTell = true;
        maySpeak |= speaksFirst;
        flush();
    }

    /** Closes the connection, if there is one. */
    public void detach() {
        RcConnection old = connection;
        connection = null;
        isAttached = maySpeak = isProven = false;
        if (old != null) {
            old.close();
        }
    }

    /** Ends it for good. What has arrived can still be taken. */
    public void free() {
        detach();
        out.ring.free();
        in.free();
    }

    public void onCompletion(Completion completion) {
        RcConnection current = requireNonNull(connection);
        if (!completion.succeeded()) {
            throw new VerbsException(Errno.EIO, completion.explain());
        }
        if (completion.opcode().isReceive()) {
            onReceived(current, completion);
        } else {
            current.onSendCompleted(completion);
            isProven = true;
        }
        if (isHeldUp() || peerWantsBytes > in.newest().size || current.lacksReceives()) {
            flush();
        }
    }

    private void onReceived(RcConnection current, Completion completion) {
        maySpeak = true;
        Status status = current.onReceived(completion);
        if (status == null) {
            int immediate = completion.immediate();
            in.onWritten(in.received + completion.length(), Ring.ofLog2(immediate >>> READ_BITS), current);
            long read = out.peerRead + ((immediate - out.peerRead) & READ_MASK);
            out.onPeerCounts(Math.max(read, out.peerReceived), read);
        } else {
            Status.Rings rings = status.rings();
            in.onWritten(status.sent(), rings == null ? in.size() : rings.usedBytes(), current);
            out.onPeerCounts(status.received(), status.read());
            peerFlags |= status.flags();
            if (rings != null) {
                peerWantsBytes = rings.wantedBytes();
                out.peerRing = rings.own();
            }
        }
        if ((endings & Status.CLOSED) != 0) {
            in.read = in.received;
        }
    }

    /** Posts what is due, as far as the connection takes it. */
    public void flush() {
        RcConnection current = connection;
        if (current != null && isAttached) {
            OutOfLine.run(ByteStream::flushOn, this, current);
        }
    }

    private void flushOn(RcConnection current) {
        if (maySpeak) {
            in.offer(peerWantsBytes, current);
            boolean posted = true;
            while (posted) {
                posted = (toldSent == out.sent && postData(current)) || (hasNews() && postStatus(current));
            }
        }
        current.postReceives();
    }

    private boolean postData(RcConnection current) {
        int length = out.sendable();
        // TID RDMA carries no WRITE with immediate data, and beside a whole chunk a status costs little.
        boolean needsStatus = isFirstVersion() || length == Outbound.CHUNK_BYTES;
        int immediate = (Ring.log2(out.peerRing.length()) << READ_BITS) | (int) (in.read & READ_MASK);
        boolean posted = length > 0
                && (needsStatus
                        ? current.write(out.ring, out.sent, length, out.peerRing)
                        : current.writeWithImmediate(out.ring, out.sent, length, out.peerRing, immediate));
        if (posted) {
            out.sent += length;
            writtenRingBytes = (int) out.peerRing.length();
            if (!needsStatus) {
                toldSent = out.sent;
                toldRead = in.read;
            }
        }
        return posted;
    }

    private int flags() {
        return (out.sent == out.written ? endings : 0) | (peerHas(Status.CLOSED) ? Status.SAW_CLOSE : 0);
    }

    private boolean hasNews() {
        return mustTell
                || toldSent != out.sent
                || toldFlags != flags()
                || in.read - toldRead >= in.size() / 4
                || toldOutBytes != out.ring.size
                || toldInBytes != in.newest().size;
    }

    private boolean postStatus(RcConnection current) {
        // A larger ring may have been offered since the WRITE that this status announces.
        int usedBytes = toldSent == out.sent ? (int) out.peerRing.length() : writtenRingBytes;
        Status.Rings rings =
                isFirstVersion() ? null : new Status.Rings(out.ring.size, usedBytes, current.remote(in.newest()));
        if (!current.tell(new Status(out.sent, in.received, in.read, flags(), rings))) {
            return false;
        }
        mustTell = false;
        toldSent = out.sent;
        toldRead = in.read;
        toldFlags = flags();
        toldOutBytes = out.ring.size;
        toldInBytes = in.newest().size;
        return true;
    }

    /** Has the next {@link #flush} send a status, whose failure would show that the peer is gone. */
    public void probe() {
        mustTell = true;
    }

    /** Takes as much of {@code source} as one WRITE carries and there is room for, and returns how much. */
    public int put(ByteBuffer source) {
        return out.put(source);
    }

    public void makeRoom(long bytes) {
        out.makeRoom(bytes, connection);
    }

    public int take(ByteBuffer target) {
        return in.take(target);
    }

    public void shutdownOutput() {
        endings |= Status.FINISHED;
    }

    /** What arrives from now on is dropped, so that a peer which is closing too gets rid of its data. */
    public void close() {
        endings |= Status.FINISHED | Status.CLOSED;
        in.read = in.received;
    }

    /** Drops what is unsent, and takes back any end that the peer has not been told of. */
    public void dropUnsent() {
        endings = 0;
        out.written = out.sent;
    }

    /** Drops what is unread, and returns whether the peer can be told. That is done when all that was written is sent. */
    public boolean reset() {
        endings |= Status.RESET;
        in.read = in.received;
        return isAttached && maySpeak && !isFirstVersion();
    }

    public long room() {
        return out.room();
    }

    /** Returns whether {@link #makeRoom} could make any. */
    public boolean canGrow() {
        return out.canGrow(connection);
    }

    public long unread() {
        return in.unread();
    }

    /** Returns how many bytes the peer is known to have. */
    public long delivered() {
        return out.peerReceived;
    }

    public boolean isDelivered() {
        return out.peerReceived == out.written;
    }

    public boolean isOutputShut() {
        return endings != 0;
    }

    public boolean isReset() {
        return (endings & Status.RESET) != 0;
    }

    public boolean hasPeerFinished() {
        return peerHas(Status.FINISHED);
    }

    public boolean hasPeerClosed() {
        return peerHas(Status.CLOSED);
    }

    public boolean hasPeerReset() {
        return peerHas(Status.RESET);
    }

    private boolean peerHas(int flag) {
        return (peerFlags & flag) != 0;
    }

    /** Returns whether this end may send on its connection. */
    public boolean isUp() {
        return isAttached && maySpeak;
    }

    /** Returns whether the connection has delivered a request. Data goes first, so a path that passes only statuses never does. */
    public boolean isProven() {
        return isProven;
    }

    /** Returns whether something waits to be posted until the peer answers or a request completes. */
    public boolean isHeldUp() {
        return out.sent != out.written || hasNews();
    }

    /** Returns whether the peer's device has all that was written, although the peer may not have looked yet. */
    public boolean hasArrived() {
        return isDelivered()
                || (isUp() && !isHeldUp() && requireNonNull(connection).sendsInFlight() == 0);
    }

    /** Returns whether completions should be polled before more is written. */
    public boolean isSendQueueFilling() {
        return connection != null && connection.sendsInFlight() >= RcConnection.DEPTH / 2;
    }

    /** Returns whether either side has closed or reset it, and there is nothing more to say about that. */
    public boolean isOver() {
        if (connection == null) {
            return peerHas(Status.CLOSED | Status.SAW_CLOSE | Status.RESET) || isReset();
        }
        boolean saidLastWord = isAttached && (toldFlags & (Status.SAW_CLOSE | Status.RESET)) != 0;
        return peerHas(Status.RESET)
                || (connection.sendsInFlight() == 0 && (saidLastWord || peerHas(Status.SAW_CLOSE)));
    }
}
