package io.hotverbs.transport;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;

/** Lets an extension steer the requester. Each method does what the engine would do for a packet of its own. */
public final class SendControl {

    private final ReliableConnection connection;
    private final SendWindow window;
    private final Requester requester;
    private final Completer completer;

    SendControl(ReliableConnection connection, Requester requester, Completer completer) {
        this.connection = connection;
        this.window = connection.window;
        this.requester = requester;
        this.completer = completer;
    }

    public long unacknowledgedPsn() {
        return window.unacknowledgedPsn;
    }

    /** Returns the first PSN that has never been sent. */
    public long unsentPsn() {
        return window.unsentPsn;
    }

    public long psnFromWire(int psn) {
        return connection.transport.psns.fromWire(psn, window.unacknowledgedPsn);
    }

    /** Returns the index of the oldest request that has a PSN which is not acknowledged. */
    public int unacknowledgedIndex() {
        return window.acknowledged;
    }

    /** Returns the first PSN of that request. */
    public long unacknowledgedFirstPsn() {
        return window.acknowledgedFirstPsn;
    }

    /** Decodes a request that has not completed. */
    public void read(int index, WorkRequest into) {
        connection.queues.readSend(index, into);
    }

    /** Queues an {@linkplain Marks#INTERNAL internal} atomic behind the posted requests, or returns false if the spare slot is taken. */
    public boolean postInternal(WorkRequest atomic) {
        boolean posted = connection.queues.postInternal(atomic);
        connection.wake();
        return posted;
    }

    /** Sends an internal atomic again after its retries have run out, because the responder still waits for its PSN. */
    public void repeatInternal(WorkRequest atomic, long psn) {
        if (connection.sendHeaders(RequestPackets.describe(connection, atomic, psn, 0, true)) == Step.SENT) {
            completer.resendGap();
        }
    }

    /** Returns how many READs, READ segments and atomics have been sent and not answered. */
    public int readsInFlight() {
        return window.readsInFlight;
    }

    public boolean hasRoomFor(long psns) {
        return window.hasRoomFor(psns);
    }

    /** Moves on by a packet of the tagged request that is being sent. A READ's counts against the READ limit. */
    public void onSent(WorkRequest request, long psns) {
        boolean last = window.nextPsn + psns == window.sendingFirstPsn + connection.psnsOf(request);
        requester.advance(request, psns, true, last);
        window.readsInFlight += request.opcode == Opcode.READ ? 1 : 0;
    }

    /**
     * Acknowledges the ordinary requests before a PSN. If it comes to one that awaits an answer of its own, it goes back
     * to there and returns false.
     */
    public boolean acknowledgeBefore(long psn) {
        boolean reached = completer.acknowledgeBefore(psn);
        if (!reached) {
            completer.resendGap();
        }
        return reached;
    }

    /** Acknowledges the next PSNs of a tagged request, which for a READ are those of one {@link #onSent}. */
    public void acknowledge(long psns) {
        completer.acknowledgeTagged(psns);
        connection.checkDrained();
    }

    public void takeCredits(int syndrome, int msn) {
        completer.takeCredits(syndrome, msn);
    }

    /** Goes back to the first unacknowledged PSN and spends a retry, unless it has gone back for that already. */
    public void restartOnce() {
        completer.resendGap();
    }

    /** Goes back without spending a retry. */
    public void restartFreely() {
        completer.resend();
    }

    /** Refills the retries: the peer has shown progress in a way that moves no PSN. */
    public void onProgress() {
        completer.resetRetries();
    }

    /** Completes what the extension {@linkplain Extension#holdsCompletion held} and holds no more. */
    public void resume() {
        completer.completeAcknowledged();
        connection.checkDrained();
        connection.wake();
    }

    /** Enters the error state. The oldest request that has not completed gets {@code status}. */
    public void fail(CompletionStatus status) {
        connection.fail(status);
    }
}
