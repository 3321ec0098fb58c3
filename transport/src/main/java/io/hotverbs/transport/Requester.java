package io.hotverbs.transport;

import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;

/** Decides which of an RC send queue's packets goes next, one packet per step. */
final class Requester {
    private static final int PACKETS_PER_ACK = 16;

    private final ReliableConnection connection;
    private final Completer completer;
    private final SendWindow window;
    private final WorkQueues queues;
    private final WorkRequest request;

    Requester(ReliableConnection connection, Completer completer) {
        this.connection = connection;
        this.completer = completer;
        this.window = connection.window;
        this.queues = connection.queues;
        this.request = connection.transport.scratch.request;
    }

    Step sendOne() {
        if (window.sending == queues.sendHead()
                || completer.isWaitingForReceiver()
                || !(connection.mayBeginRequest() || window.hasBegunSending())) {
            return Step.IDLE;
        }
        queues.readSend(window.sending, request);
        if (request.opcode.changesKey()) {
            return changeKeyInTurn();
        }
        boolean fetches = request.opcode.fetches();
        long packets = connection.settings.packets(request.length());
        long done = window.nextPsn - window.sendingFirstPsn;
        // A READ is one packet that reserves a PSN for each packet of its response.
        long psns = fetches ? packets - done : 1;
        if (!window.hasRoomFor(psns) || mustWaitForReads(fetches)) {
            return Step.IDLE;
        }
        if (request.opcode.isAtomic()
                ? request.length() != Long.BYTES
                : request.length() > Transport.MAX_MESSAGE_BYTES) {
            return failInTurn(CompletionStatus.LOC_LEN_ERR);
        }
        if (done == 0 && !RequestPackets.mayStart(connection, request, packets)) {
            return failInTurn(CompletionStatus.LOC_PROT_ERR);
        }
        return send(done, psns, done + psns == packets);
    }

    private boolean mustWaitForReads(boolean fetches) {
        return window.readsInFlight > 0
                && (request.has(FENCE) || (fetches && window.readsInFlight >= connection.settings.readLimit()));
    }

    private Step send(long done, long psns, boolean last) {
        Packet packet = RequestPackets.describe(connection, request, window.nextPsn, done, last);
        packet.ackRequested = last ? isAwaited() : done > 0 && done % PACKETS_PER_ACK == 0;
        Step step = RequestPackets.send(connection, connection.route(), packet, request, done);
        if (step == Step.IDLE) {
            return failInTurn(CompletionStatus.LOC_PROT_ERR);
        }
        if (step == Step.SENT) {
            advance(psns, last);
        }
        // Also when blocked: a link that never makes room is a peer that never answers.
        completer.expectAnswer();
        return step;
    }

    /** Nobody waits for the end of an unsignalled request, so the responder may take its time to acknowledge that. */
    private boolean isAwaited() {
        return request.has(SIGNALED) || request.opcode.fetches() || completer.isResending() || window.isHalfFull();
    }

    private void advance(long psns, boolean last) {
        if (window.nextPsn < window.unsentPsn) {
            connection.count(Counter.PACKETS_RESENT);
        }
        window.nextPsn += psns;
        window.unsentPsn = Math.max(window.unsentPsn, window.nextPsn);
        if (last) {
            window.sending++;
            window.sendingFirstPsn = window.nextPsn;
            window.readsInFlight += request.opcode.fetches() ? 1 : 0;
        }
    }

    /** With nothing in flight before it, no resend can ever need the key as it was, or run the change a second time. */
    private Step changeKeyInTurn() {
        if (window.sending != window.completed) {
            return Step.IDLE;
        }
        CompletionStatus status = connection.dma.changeKey(request);
        if (status != CompletionStatus.SUCCESS) {
            return failInTurn(status);
        }
        queues.completeSend(window.completed, request, status);
        window.start(window.completed + 1, window.nextPsn);
        return Step.SENT;
    }

    /** Earlier requests may still succeed, so a faulty one waits for them, and is looked at again as each completes. */
    private Step failInTurn(CompletionStatus status) {
        if (window.sending == window.completed) {
            connection.fail(status);
        }
        return Step.IDLE;
    }
}
