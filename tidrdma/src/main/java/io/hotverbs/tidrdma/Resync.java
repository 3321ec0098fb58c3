package io.hotverbs.tidrdma;

import io.hotverbs.transport.Step;
import io.hotverbs.transport.Timers;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.wire.Syndrome;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.nio.ByteBuffer;

/**
 * The sender's way out of silence. If the tail of the data, an ACK or a NAK is lost, neither side has anything to say.
 * The sender then stops, and asks the responder to move to the next generation and tell what has arrived.
 */
final class Resync {

    private final TidQp qp;
    private final Timers.Timer timer;

    private int retriesSpent;
    private boolean underWay;
    private boolean packetDue;
    private int psn;

    /** That of the segment granted last. */
    private int generation;

    /** The flow PSN at which the next grant continues the numbering. */
    private int nextFlowPsn;

    Resync(TidQp qp) {
        this.qp = qp;
        this.timer = qp.connection.newTimer(this::onTimeout);
    }

    boolean isUnderWay() {
        return underWay;
    }

    /** An offer that was made before a RESYNC may arrive after it. Its numbers then mean nothing any more. */
    boolean isCurrent(int offeredPsn) {
        return offeredPsn == nextFlowPsn
                || FlowPsn.sequence(offeredPsn) == 0
                || (underWay && FlowPsn.generation(offeredPsn) == FlowPsn.resyncTarget(psn));
    }

    void onGranted(int firstPsn, int endPsn) {
        int offered = FlowPsn.generation(firstPsn);
        boolean isAnotherFlow = underWay && offered != generation && offered != FlowPsn.resyncTarget(psn);
        generation = offered;
        nextFlowPsn = endPsn;
        if (isAnotherFlow) {
            begin();
        }
    }

    void expectAnswer() {
        if (!timer.isRunning()) {
            timer.start(qp.connection.settings().timeoutNs());
        }
    }

    void expectNoAnswer() {
        timer.stop();
    }

    void onProgress() {
        retriesSpent = 0;
    }

    void onAnswered(boolean awaitsMore) {
        timer.start(awaitsMore ? qp.connection.settings().timeoutNs() : 0);
    }

    private void onTimeout() {
        if (qp.connection.route().isPaused()) {
            expectAnswer();
        } else if (retriesSpent++ >= qp.connection.settings().retries()) {
            qp.sends.fail(CompletionStatus.RETRY_EXC_ERR);
        } else {
            qp.connection.count(Counter.TIMEOUTS);
            begin();
        }
    }

    private void begin() {
        underWay = packetDue = true;
        psn = FlowPsn.resyncFrom(generation);
        qp.connection.wake();
    }

    Step sendOne() {
        if (!packetDue) {
            return Step.IDLE;
        }
        Step step = qp.send(qp.newControl(TidOpcode.RESYNC, psn));
        if (step == Step.SENT) {
            packetDue = false;
            qp.connection.count(Counter.TID_RESYNCS);
        }
        expectAnswer();
        return step;
    }

    boolean isAnsweredBy(TidPacket ack) {
        return ack.psn == psn && Syndrome.isAck(ack.syndrome);
    }

    int firstPsnOfTarget() {
        return FlowPsn.of(FlowPsn.resyncTarget(psn), 0);
    }

    void finish(int endPsn) {
        underWay = packetDue = false;
        generation = FlowPsn.resyncTarget(psn);
        nextFlowPsn = endPsn;
    }

    void clear() {
        underWay = packetDue = false;
        onProgress();
        onAnswered(false);
    }

    void checkpoint(ByteBuffer out, long nowNs) {
        Flags.put(out, underWay, packetDue)
                .putInt(retriesSpent)
                .putInt(psn)
                .putInt(generation)
                .putInt(nextFlowPsn)
                .putLong(timer.remainingNs(nowNs));
    }

    void restore(ByteBuffer in) {
        Flags flags = Flags.from(in);
        underWay = flags.next();
        packetDue = flags.next();
        retriesSpent = in.getInt();
        psn = in.getInt();
        generation = in.getInt();
        nextFlowPsn = in.getInt();
        timer.start(in.getLong());
    }
}
