package io.hotverbs.tidrdma;

import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidList;
import java.nio.ByteBuffer;

/** A segment of a WRITE that the responder has granted, and has not acknowledged. */
final class OutboundSegment implements Records.Saved {

    static final int CHECKPOINT_BYTES = 56 + TidList.CHECKPOINT_BYTES;

    final TidList entries = new TidList();

    /** Its request's place in the send queue. */
    int request;

    long ibPsn;

    /** Where in the request it starts. */
    long offset;

    int bytes;
    int packets;
    boolean endsRequest;
    int destination;
    int generation;

    /** The sequence number of packet 0. It is below 0 if the first packets were delivered before a RESYNC. */
    int firstSequence;

    /** The packets that a RESYNC has shown to be delivered. */
    int delivered;

    /** The most packets that any answer has shown to be delivered. */
    int confirmed;

    /** The packet to send next. */
    int next;

    /** Whether its last packet has gone at some time. Until then nothing can acknowledge it. */
    boolean wasSent;

    /** Numbers what is not delivered from this flow PSN on, and returns the one after. */
    int numberFrom(int psn) {
        generation = FlowPsn.generation(psn);
        firstSequence = FlowPsn.sequence(psn) - delivered;
        next = delivered;
        return psnOf(packets);
    }

    int psnOf(int packet) {
        return (FlowPsn.of(generation, 0) + firstSequence + packet) & Integer.MAX_VALUE;
    }

    /** Flow PSNs of different generations have no order. */
    boolean sharesGenerationWith(int psn) {
        return FlowPsn.generation(psn) == generation;
    }

    int packetOf(int psn) {
        return FlowPsn.sequence(psn) - firstSequence;
    }

    @Override
    public void checkpoint(ByteBuffer out) {
        Flags.put(out, endsRequest, wasSent)
                .putInt(request)
                .putLong(ibPsn)
                .putLong(offset)
                .putInt(bytes)
                .putInt(packets);
        entries.checkpoint(out.putInt(destination)
                .putInt(generation)
                .putInt(firstSequence)
                .putInt(delivered)
                .putInt(confirmed)
                .putInt(next));
    }

    @Override
    public void restore(ByteBuffer in) {
        Flags flags = Flags.from(in);
        endsRequest = flags.next();
        wasSent = flags.next();
        request = in.getInt();
        ibPsn = in.getLong();
        offset = in.getLong();
        bytes = in.getInt();
        packets = in.getInt();
        destination = in.getInt();
        generation = in.getInt();
        firstSequence = in.getInt();
        delivered = in.getInt();
        confirmed = in.getInt();
        next = in.getInt();
        entries.restore(in);
    }
}
