package io.hotverbs.tidrdma;

import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidList;
import io.hotverbs.wire.opa.TidPacket;
import java.nio.ByteBuffer;

/** A segment whose buffer is mapped, and whose data is awaited. */
final class InboundSegment implements Records.Saved {

    static final int CHECKPOINT_BYTES = 24 + TidList.CHECKPOINT_BYTES;

    final TidList entries = new TidList();

    long ibPsn;
    int packets;

    /** The sequence number of packet 0. It is below 0 if the first packets came before a RESYNC. */
    int firstSequence;

    /** How many packets software knows to have arrived in order. The adapter may have hidden more. */
    int arrived;

    boolean endsRequest;

    /** Returns whether a packet of this or a later segment is of this one. */
    boolean has(TidPacket packet) {
        return FlowPsn.sequence(packet.psn) - firstSequence < packets;
    }

    /** Returns the first packet that has a number in the present generation. */
    int firstNumbered() {
        return Math.max(0, -firstSequence);
    }

    @Override
    public void checkpoint(ByteBuffer out) {
        entries.checkpoint(Flags.put(out, endsRequest)
                .putLong(ibPsn)
                .putInt(packets)
                .putInt(firstSequence)
                .putInt(arrived));
    }

    @Override
    public void restore(ByteBuffer in) {
        endsRequest = Flags.from(in).next();
        ibPsn = in.getLong();
        packets = in.getInt();
        firstSequence = in.getInt();
        arrived = in.getInt();
        entries.restore(in);
    }
}
