package io.hotverbs.tidrdma;

import io.hotverbs.wire.opa.TidPacket;
import java.nio.ByteBuffer;

/** A TID WRITE that the responder has accepted. Its segments are mapped, received and acknowledged, each in order. */
final class InboundWrite implements Records.Saved {

    static final int CHECKPOINT_BYTES = 48;
    static final int NONE_WITHHELD = Integer.MAX_VALUE;

    long firstPsn;
    long address;
    int key;
    long length;

    int mapped;
    int received;
    int acknowledged;

    /** From this segment on nothing is offered, until the request has come again. */
    int withheldFrom;

    /** Whether an RNR NAK has moved the expected PSN back into this request. */
    boolean turnedAway;

    void describe(long psn, TidPacket request) {
        firstPsn = psn;
        address = request.address;
        key = request.remoteKey;
        length = request.messageLength;
        mapped = received = acknowledged = 0;
        withheldFrom = NONE_WITHHELD;
        turnedAway = false;
    }

    int segments() {
        return (int) Math.ceilDiv(length, Parameters.SEGMENT_BYTES);
    }

    long endPsn() {
        return firstPsn + segments();
    }

    /** Returns whether a WRITE_REQ asks for what is left of this request from one of its PSNs on. */
    boolean isRepeatedBy(long psn, TidPacket request) {
        long offset = (psn - firstPsn) * Parameters.SEGMENT_BYTES;
        return request.remoteKey == key
                && request.address == address + offset
                && request.messageLength == length - offset;
    }

    @Override
    public void checkpoint(ByteBuffer out) {
        Flags.put(out, turnedAway)
                .putLong(firstPsn)
                .putLong(address)
                .putInt(key)
                .putLong(length);
        out.putInt(mapped).putInt(received).putInt(acknowledged).putInt(withheldFrom);
    }

    @Override
    public void restore(ByteBuffer in) {
        turnedAway = Flags.from(in).next();
        firstPsn = in.getLong();
        address = in.getLong();
        key = in.getInt();
        length = in.getLong();
        mapped = in.getInt();
        received = in.getInt();
        acknowledged = in.getInt();
        withheldFrom = in.getInt();
    }
}
