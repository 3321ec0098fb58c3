package io.hotverbs.tidrdma;

import io.hotverbs.transport.tid.Arrival;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidPacket;

/** What a data packet that has been placed means for the oldest segment of its flow. */
enum SequenceCheck {
    /** It is out of sequence, and the first of its flow that is. Software checks from now on. */
    FIRST_ERROR,

    BEHIND,
    AHEAD,
    ADVANCED,
    FINISHED;

    static SequenceCheck of(ReceiveFlow flow, TidPacket packet, Arrival arrival) {
        InboundSegment oldest = flow.segments.oldest();
        int number = FlowPsn.sequence(packet.psn) - oldest.firstSequence;
        boolean firstError = arrival == Arrival.SEQUENCE_ERROR && !flow.checksInSoftware;
        if (firstError) {
            catchUp(flow);
            flow.checksInSoftware = true;
        } else if (!flow.checksInSoftware) {
            // The adapter vouches for all before it.
            oldest.arrived = number = Math.min(number, oldest.packets - 1);
        }
        if (number == oldest.arrived) {
            return ++oldest.arrived == oldest.packets ? FINISHED : ADVANCED;
        }
        return firstError ? FIRST_ERROR : number < oldest.arrived ? BEHIND : AHEAD;
    }

    /** Learns from the adapter of the packets whose headers it hid. A segment's last is never one of them. */
    static void catchUp(ReceiveFlow flow) {
        InboundSegment oldest = flow.segments.oldest();
        if (!flow.checksInSoftware) {
            oldest.arrived =
                    Math.clamp(flow.adaptersSequence() - oldest.firstSequence, oldest.arrived, oldest.packets - 1);
        }
    }
}
