package io.hotverbs.channel.protocol;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.VerbsException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The direction of a stream that leaves. Its ring keeps each byte until the peer has read it, so that it can be sent again. */
final class Outbound {
    /** The most in one WRITE, which is also the least that goes by TID RDMA. */
    static final int CHUNK_BYTES = 256 << 10;

    Ring ring;
    long written;
    long sent;
    long peerReceived;
    long peerRead;
    RemoteRegion peerRing = new RemoteRegion(0, 0, 0);

    private int mostBytes;

    Outbound(int firstBytes, int mostBytes) {
        this.ring = Ring.allocate(firstBytes);
        this.mostBytes = mostBytes;
    }

    long room() {
        return peerRead + ring.size - written;
    }

    /** Takes up to a chunk, and returns how many bytes that was. */
    int put(ByteBuffer source) {
        int count = (int) Math.min(CHUNK_BYTES, Math.min(room(), source.remaining()));
        ring.put(written, source, count);
        written += count;
        return count;
    }

    boolean canGrow(@Nullable RcConnection connection) {
        return ring.size < mostBytes && (connection == null || connection.canRegister());
    }

    /** Grows the ring towards room for so many more bytes. Without the memory for that, the stream goes on with the small one. */
    void makeRoom(long wanted, @Nullable RcConnection connection) {
        if (wanted <= room() || !canGrow(connection)) {
            return;
        }
        Ring old = ring;
        Ring larger = Ring.tryRegistered(Math.min(mostBytes, Ring.sizeFor(written - peerRead + wanted)), connection);
        if (larger == null) {
            mostBytes = old.size;
            return;
        }
        ring = old.copyTo(larger, peerRead, written);
        if (connection == null) {
            old.free();
        } else {
            connection.freeAfterSends(old);
        }
    }

    /** Returns how many bytes the next WRITE can have. */
    int sendable() {
        long wanted = Math.min(CHUNK_BYTES, Math.min(written, peerRead + peerRing.length()) - sent);
        return wanted <= 0 ? 0 : Ring.unbroken(sent, Ring.unbroken(sent, wanted, ring.size), peerRing.length());
    }

    void onPeerCounts(long received, long read) {
        if (received > sent || read > received || read < peerRead) {
            throw new VerbsException(
                    Errno.EINVAL,
                    "the peer cannot have received " + received + " and read " + read + " of " + sent + " bytes");
        }
        peerReceived = received;
        peerRead = read;
    }

    /** Goes back to what the peer has, on a new connection. */
    void rewindTo(Greeting peers) {
        if (peers.received() < peerRead || peers.received() > written) {
            throw new VerbsException(Errno.EINVAL, "the peer claims " + peers.received() + " of " + written + " bytes");
        }
        sent = peerReceived = peers.received();
        peerRing = peers.ring();
        // What a write has taken must fit at the peer, or closing would have to wait for its reader.
        mostBytes = Math.min(mostBytes, peers.mostRingBytes());
    }
}
