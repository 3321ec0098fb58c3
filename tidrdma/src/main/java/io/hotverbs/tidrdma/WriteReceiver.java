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

    private final TidQp qp;
    private final WriteMapper mapper;
    private final ReceiveFlow flow;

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

    WriteReceiver(TidQp qp, WriteMapper mapper) {
        this.qp = qp;
        this.mapper = mapper;
        this.flow = mapper.flow;
    }

    void onData(TidPacket packet, Arrival arrival) {
        if (flow.segments.isEmpty()) {
            return;
        }
        InboundSegment oldest = flow.segments.oldest();
        if (arrival == Arrival.PROTECTION_ERROR) {
            failIfOldest(packet, oldest);
            return;
        }
        int arrivedBefore = oldest.arrived;
        SequenceCheck check = SequenceCheck.AHEAD;
        if (arrival == Arrival.GENERATION_ERROR) {
            SequenceCheck.catchUp(flow);
        } else {
            check = SequenceCheck.of(flow, packet, arrival);
        }
        if (oldest.arrived > arrivedBefore) {
            arrivedFlowPsn = flow.psnOf(oldest, oldest.arrived - 1);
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
        if (oldest.has(packet) && qp.receives.queue.find(oldest.ibPsn) != null) {
            qp.receives.queue.retreatTo(oldest.ibPsn);
            qp.receives.refuse(Syndrome.ACCESS_ERROR);
        }
    }

    private void raiseNak() {
        if (!nakRaised) {
            nakRaised = nakOwed = true;
            qp.connection.wake();
        }
    }

    private void forgetNak() {
        nakRaised = nakOwed = false;
    }

    private void finish() {
        finishedFlowPsn = arrivedFlowPsn;
        finishedIbPsn = arrivedIbPsn;
        ackOwed = true;
        qp.connection.count(Counter.TID_SEGMENTS);
        qp.connection.wake();
        mapper.onOldestReceived();
    }

    void onResync(TidPacket resync) {
        int target = FlowPsn.resyncTarget(resync.psn);
        boolean isNext = flow.generation == FlowPsn.UNUSED || target == FlowPsn.nextGeneration(flow.generation);
        // A repeat, or one from a requester that has had no offer yet from the flow which was taken since.
        boolean needsOnlyAnswer = target == flow.generation
                || (arrivedFlowPsn != NONE && resync.psn == FlowPsn.resyncFrom(FlowPsn.generation(arrivedFlowPsn)));
        if (resyncOwed != NONE || target == FlowPsn.UNUSED || !(isNext || needsOnlyAnswer)) {
            return;
        }
        if (arrivedFlowPsn == NONE && !flow.segments.isEmpty()) {
            arrivedFlowPsn = FlowPsn.before(flow.psnOf(flow.segments.oldest(), 0));
            arrivedIbPsn = flow.segments.oldest().ibPsn - 1;
        }
        if (isNext) {
            flow.startGeneration(target);
        }
        forgetNak();
        resyncOwed = resync.psn;
        qp.connection.wake();
    }

    Step sendOne() {
        Step step;
        if (resyncOwed != NONE) {
            step = send(resyncOwed, qp.receives.ackSyndrome(), Math.max(0, arrivedFlowPsn), arrivedIbPsn);
            resyncOwed = step == Step.SENT ? NONE : resyncOwed;
        } else if (ackOwed) {
            step = send(finishedFlowPsn, qp.receives.ackSyndrome(), 0, finishedIbPsn);
            if (step == Step.SENT) {
                ackOwed = false;
                mapper.onAcknowledged();
            }
        } else if (nakOwed) {
            InboundSegment oldest = flow.segments.oldest();
            step = send(flow.psnOf(oldest, oldest.arrived), Syndrome.SEQUENCE_ERROR, 0, oldest.ibPsn);
            nakOwed = step != Step.SENT;
        } else {
            step = Step.IDLE;
        }
        return step;
    }

    private Step send(int psn, int syndrome, int flowPsn, long ibPsn) {
        TidPacket packet = qp.newControl(TidOpcode.ACK, psn);
        packet.syndrome = syndrome;
        packet.msn = qp.receives.queue.msn();
        packet.flowPsn = flowPsn;
        packet.verbsPsn = qp.connection.psnToWire(ibPsn);
        packet.flowDestination = flow.destination();
        return qp.send(packet);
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
