package io.hotverbs.tidrdma;

import io.hotverbs.transport.Step;
import io.hotverbs.transport.tid.Arrival;
import io.hotverbs.verbs.Counter;
import io.hotverbs.wire.Syndrome;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.nio.ByteBuffer;

/** The responder's second leg: follows the data of its WRITEs, and sends the ACKs, NAKs and answers to RESYNCs. */
final class WriteReceiver {

    private static final int NONE = -1;

    private final Line line;
    private final WriteMapper mapper;
    private final Landing landing;

    private boolean ackOwed;
    private boolean nakOwed;

    /** Whether the expected packet has had its NAK. No other follows until that packet or a RESYNC has come. */
    private boolean nakRaised;

    private int resyncOwed = NONE;

    // The last packet of the newest segment that is whole.
    private int finishedFlowPsn;
    private long finishedIbPsn;

    // The last packet that is known to have arrived in order, as it was numbered then.
    private int arrivedFlowPsn = NONE;
    private long arrivedIbPsn;

    WriteReceiver(Line line, WriteMapper mapper) {
        this.line = line;
        this.mapper = mapper;
        this.landing = mapper.landing;
    }

    void onData(TidPacket packet, Arrival arrival) {
        if (landing.segments.isEmpty()) {
            return;
        }
        InboundSegment oldest = landing.segments.oldest();
        if (arrival == Arrival.PROTECTION_ERROR) {
            failIfOldest(packet, oldest);
            return;
        }
        int arrivedBefore = oldest.arrived;
        SequenceCheck check = SequenceCheck.AHEAD;
        if (arrival == Arrival.GENERATION_ERROR) {
            SequenceCheck.catchUp(landing);
        } else {
            check = SequenceCheck.of(landing, packet, arrival);
        }
        if (oldest.arrived > arrivedBefore) {
            arrivedFlowPsn = landing.psnOf(oldest, oldest.arrived - 1);
            arrivedIbPsn = oldest.ibPsn;
            forgetNak();
        }
        switch (check) {
            case FIRST_ERROR, AHEAD -> raiseNak();
            case FINISHED -> finish();
            case BEHIND, ADVANCED -> {}
        }
    }

    /** Earlier segments may still succeed. */
    private void failIfOldest(TidPacket packet, InboundSegment oldest) {
        if (oldest.has(packet) && line.receives.find(oldest.ibPsn) != null) {
            line.receives.retreatTo(oldest.ibPsn);
            line.receives.refuse(Syndrome.ACCESS_ERROR);
        }
    }

    private void raiseNak() {
        if (!nakRaised) {
            nakRaised = nakOwed = true;
            line.connection.wake();
        }
    }

    private void forgetNak() {
        nakRaised = nakOwed = false;
    }

    private void finish() {
        finishedFlowPsn = arrivedFlowPsn;
        finishedIbPsn = arrivedIbPsn;
        ackOwed = true;
        line.connection.count(Counter.TID_SEGMENTS);
        line.connection.wake();
        mapper.onOldestReceived();
    }

    void onResync(TidPacket resync) {
        int target = FlowPsn.resyncTarget(resync.psn);
        boolean isNext = landing.generation == FlowPsn.UNUSED || target == FlowPsn.nextGeneration(landing.generation);
        // A repeat, or one from a requester that has had no offer yet from the flow which was taken since.
        boolean needsOnlyAnswer = target == landing.generation
                || (arrivedFlowPsn != NONE && resync.psn == FlowPsn.resyncFrom(FlowPsn.generation(arrivedFlowPsn)));
        if (resyncOwed != NONE || target == FlowPsn.UNUSED || !(isNext || needsOnlyAnswer)) {
            return;
        }
        if (arrivedFlowPsn == NONE && !landing.segments.isEmpty()) {
            arrivedFlowPsn = FlowPsn.before(landing.psnOf(landing.segments.oldest(), 0));
            arrivedIbPsn = landing.segments.oldest().ibPsn - 1;
        }
        if (isNext) {
            landing.startGeneration(target);
        }
        forgetNak();
        resyncOwed = resync.psn;
        line.connection.wake();
    }

    Step sendOne() {
        Step step;
        if (resyncOwed != NONE) {
            step = send(resyncOwed, line.receives.ackSyndrome(), Math.max(0, arrivedFlowPsn), arrivedIbPsn);
            resyncOwed = step == Step.SENT ? NONE : resyncOwed;
        } else if (ackOwed) {
            step = send(finishedFlowPsn, line.receives.ackSyndrome(), 0, finishedIbPsn);
            if (step == Step.SENT) {
                ackOwed = false;
                mapper.onAcknowledged();
            }
        } else if (nakOwed) {
            InboundSegment oldest = landing.segments.oldest();
            step = send(landing.psnOf(oldest, oldest.arrived), Syndrome.SEQUENCE_ERROR, 0, oldest.ibPsn);
            nakOwed = step != Step.SENT;
        } else {
            step = Step.IDLE;
        }
        return step;
    }

    private Step send(int psn, int syndrome, int flowPsn, long ibPsn) {
        TidPacket packet = line.newControl(TidOpcode.ACK, psn);
        packet.syndrome = syndrome;
        packet.msn = line.receives.msn();
        packet.flowPsn = flowPsn;
        packet.verbsPsn = line.connection.psnToWire(ibPsn);
        packet.flowDestination = landing.destination();
        return line.send(packet);
    }

    void clear() {
        forgetNak();
        ackOwed = false;
        resyncOwed = arrivedFlowPsn = NONE;
    }

    void checkpoint(ByteBuffer out) {
        Flags.put(out, ackOwed, nakOwed, nakRaised)
                .putInt(resyncOwed)
                .putInt(finishedFlowPsn)
                .putLong(finishedIbPsn)
                .putInt(arrivedFlowPsn)
                .putLong(arrivedIbPsn);
    }

    void restore(ByteBuffer in) {
        Flags flags = Flags.from(in);
        ackOwed = flags.next();
        nakOwed = flags.next();
        nakRaised = flags.next();
        resyncOwed = in.getInt();
        finishedFlowPsn = in.getInt();
        finishedIbPsn = in.getLong();
        arrivedFlowPsn = in.getInt();
        arrivedIbPsn = in.getLong();
    }
}
