package io.hotverbs.channel;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.nio.ByteBuffer;

/** How far each direction of a stream has come. */
final class StreamPositions {
    /** The most in one WRITE, which is also the least that goes by TID RDMA. */
    private static final int CHUNK_BYTES = Ring.BYTES / 4;

    final Ring out = new Ring();
    final Ring in = new Ring();

    /** The flags that this side will raise once all that was written is sent. */
    int endings;

    private long written;
    private long sent;
    private long read;
    private Status told = Status.NONE;
    private Status peer = Status.NONE;

    long received() {
        return peer.sent();
    }

    boolean peerHas(int flag) {
        return peer.has(flag);
    }

    boolean isDelivered() {
        return peer.received() == written;
    }

    /** Returns whether either side has closed, and there is nothing more to say about it. */
    boolean isOver() {
        return peer.has(Status.SAW_CLOSE) || (peer.has(Status.CLOSED) && told.has(Status.SAW_CLOSE));
    }

    long room() {
        return peer.read() + Ring.BYTES - written;
    }

    long unread() {
        return received() - read;
    }

    void put(ByteBuffer source) {
        ByteBuffer target = out.at(written, Math.min(CHUNK_BYTES, Math.min(room(), source.remaining())));
        written += move(source, target);
    }

    int take(ByteBuffer target) {
        int count = move(in.at(read, Math.min(unread(), target.remaining())), target);
        read += count;
        return count;
    }

    private static int move(ByteBuffer source, ByteBuffer target) {
        int count = Math.min(source.remaining(), target.remaining());
        target.put(source.slice(source.position(), count));
        source.position(source.position() + count);
        return count;
    }

    void onStatus(Status news) {
        if (news.sent() < received()
                || news.sent() > read + Ring.BYTES
                || news.received() > sent
                || news.read() > news.received()
                || news.read() < peer.read()) {
            throw new VerbsException(Errno.EINVAL, "the peer's counts are impossible: " + news);
        }
        peer = news;
    }

    /** Goes back to what the peer has, on a new connection. */
    void rewindTo(long peerReceived) {
        if (peerReceived < peer.read() || peerReceived > written) {
            throw new VerbsException(Errno.EINVAL, "the peer claims " + peerReceived + " of " + written + " bytes");
        }
        sent = peerReceived;
        told = new Status(sent, 0, 0, 0);
    }

    /** Posts what is due, as far as the connection takes it. With {@code always}, that is at least a status. */
    void flush(RcConnection connection, boolean always) {
        for (boolean must = always; true; must = false) {
            int length = Ring.unbroken(sent, Math.min(CHUNK_BYTES, written - sent));
            if (told.sent() == sent && length > 0 && connection.write(sent, length)) {
                sent += length;
            }
            var now = new Status(
                    sent,
                    received(),
                    read,
                    (sent == written ? endings : 0) | (peer.has(Status.CLOSED) ? Status.SAW_CLOSE : 0));
            boolean isNews =
                    now.sent() != told.sent() || now.flags() != told.flags() || now.read() - told.read() >= CHUNK_BYTES;
            if (!(must || isNews) || !connection.tell(now)) {
                return;
            }
            told = now;
        }
    }
}
