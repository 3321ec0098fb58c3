package io.hotverbs.channel.protocol;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The direction of a stream that arrives: the ring that the peer writes to, and the larger one that it has been offered. */
final class Inbound {
    long received;
    long read;

    private Ring ring;
    private @Nullable Ring offered;
    private int mostBytes;

    Inbound(int firstBytes, int mostBytes) {
        this.ring = Ring.allocate(firstBytes);
        this.mostBytes = mostBytes;
    }

    int size() {
        return ring.size;
    }

    int mostBytes() {
        return mostBytes;
    }

    long unread() {
        return received - read;
    }

    int take(ByteBuffer target) {
        int count = (int) Math.min(unread(), target.remaining());
        ring.get(read, target, count);
        read += count;
        return count;
    }

    /** Registers the ring on a new connection. An offer was made on the old one, and lapses. */
    void moveTo(RcConnection connection) {
        dropOffer();
        connection.register(ring, Access.LOCAL_WRITE, Access.REMOTE_WRITE);
    }

    /** Returns the ring that the peer is to write to from now on. */
    Ring newest() {
        return offered == null ? ring : offered;
    }

    /** Makes a larger ring if the peer wants one. Without the memory for that, the stream goes on with the small one. */
    void offer(int wantedBytes, RcConnection connection) {
        int size = Math.min(wantedBytes, mostBytes);
        if (size > ring.size && offered == null && connection.canRegister()) {
            offered = Ring.tryRegistered(size, connection, Access.LOCAL_WRITE, Access.REMOTE_WRITE);
            mostBytes = offered == null ? ring.size : mostBytes;
        }
    }

    /** Notes that the peer has written up to {@code end}, into the ring of this size. */
    void onWritten(long end, int ringBytes, RcConnection connection) {
        if (offered != null && ringBytes == offered.size) {
            Ring old = ring;
            ring = old.copyTo(offered, read, received);
            offered = null;
            connection.free(old);
        }
        if (ringBytes != ring.size || end < received || end > read + ring.size) {
            throw new VerbsException(
                    Errno.EINVAL, "the peer cannot have written " + end + " bytes, into a ring of " + ringBytes);
        }
        received = end;
    }

    private void dropOffer() {
        if (offered != null) {
            offered.free();
            offered = null;
        }
    }

    /** Frees the rings. What is unread moves to the heap, so nothing leaks if it is never read. */
    void free() {
        dropOffer();
        Ring old = ring;
        ring = old.copyTo(Ring.onHeap(unread()), read, received);
        old.free();
    }
}
