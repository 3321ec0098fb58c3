package io.hotverbs.transport;

import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.Opcode;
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
                || completer.isWaiting()
                || !(connection.mayBeginRequest() || window.hasBegunSending())) {
            return Step.IDLE;
        }
        queues.readSend(window.sending, request);
        if (request.opcode.changesKey()) {
            return changeKeyInTurn();
        }
        if (connection.isOmniPath && isHeldBack()) {
            return Step.IDLE;
        }
        if (Marks.tagOf(request) != 0) {
            return sendTagged();
        }
        boolean fetches = request.opcode.fetches();
        long packets = connection.settings.packets(request.length());
        long done = window.nextPsn - window.sendingFirstPsn;
        // A READ is one packet that reserves a PSN for each packet of its response.
        long psns = fetches ? Math.min(packets - done, connection.packetsPerRead(done)) : 1;
        if (!window.hasRoomFor(psns) || mustWaitForReads()) {
            return Step.IDLE;
        }
        if (hasWrongLength()) {
            return failInTurn(CompletionStatus.LOC_LEN_ERR);
        }
        if (done == 0 && !RequestPackets.mayStart(connection, request, packets)) {
            return failInTurn(CompletionStatus.LOC_PROT_ERR);
        }
        CwndShare share = connection.share;
        return share == null
                ? send(describe(done, done + psns == packets), done, psns, done + psns == packets)
                : sendWithin(share, done, psns, done + psns == packets);
    }

    /** With nothing in flight no credit could come, so a message goes without. */
    private boolean isHeldBack() {
        boolean lacksCredit =
                !window.hasBegunSending() && window.hasUnacknowledged() && !connection.credits.allow(request.opcode);
        return lacksCredit || connection.extension.holdsBack(window.sending, request);
    }

    private Step sendTagged() {
        long done = window.nextPsn - window.sendingFirstPsn;
        if (done == 0 && !connection.dma.allows(request.buffers, request.opcode.fetches())) {
            return failInTurn(CompletionStatus.LOC_PROT_ERR);
        }
        Step step = connection.extension.sendRequest(window.sending, request, window.nextPsn, done);
        if (step != Step.IDLE) {
            completer.expectAnswer(step);
        }
        return step;
    }

    private boolean hasWrongLength() {
        return request.opcode.isAtomic()
                ? request.length() != Long.BYTES && !Marks.isInternal(request)
                : request.length() > Transport.MAX_MESSAGE_BYTES;
    }

    private boolean mustWaitForReads() {
        return window.readsInFlight > 0
                && (request.has(FENCE)
                        || (SendWindow.countsAsRead(request)
                                && window.readsInFlight >= connection.settings.readLimit()));
    }

    /** Linux acknowledges only when asked, so over a network every message asks. */
    private Step sendWithin(CwndShare share, long done, long psns, boolean last) {
        if (!share.maySend()) {
            return Step.IDLE;
        }
        boolean waited = share.inFlight() == 0;
        Packet packet = describe(done, last);
        boolean asks = packet.ackRequested || last || request.opcode.fetches() || share.needsAck();
        packet.ackRequested = asks;
        if (request.opcode == Opcode.READ) {
            packet.messageLength = Math.min(packet.messageLength, psns * connection.settings.mtu());
        }
        Step step = send(packet, done, psns, last);
        if (step == Step.SENT) {
            share.onSent(psns, asks);
            if (waited) {
                completer.restartTimer();
            }
        }
        return step;
    }

    private Packet describe(long done, boolean last) {
        Packet packet = RequestPackets.describe(connection, request, window.nextPsn, done, last);
        packet.ackRequested = last ? isAwaited() : asksInMidMessage(done, 1) || completer.isProbing();
        return packet;
    }

    /** Returns whether any of the {@code packets} that follow the first {@code done} of a message asks for an ACK. */
    static boolean asksInMidMessage(long done, int packets) {
        return done > 0 && (done + packets - 1) % PACKETS_PER_ACK < packets;
    }

    private Step send(Packet packet, long done, long psns, boolean last) {
        Step step = RequestPackets.send(connection, connection.route(), packet, request, done);
        if (step == Step.IDLE) {
            return failInTurn(CompletionStatus.LOC_PROT_ERR);
        }
        if (step == Step.SENT) {
            advance(request, psns, done == 0, last);
            window.readsInFlight += SendWindow.countsAsRead(request) ? 1 : 0;
        }
        // Also when blocked: a link that never makes room is a peer that never answers.
        completer.expectAnswer(step);
        return step;
    }

    /** Nobody waits for the end of an unsignalled request, so the responder may take its time to acknowledge that. */
    private boolean isAwaited() {
        return request.has(SIGNALED)
                || request.opcode.fetches()
                || completer.isResending()
                || window.isHalfFull()
                || connection.isOmniPath;
    }

    void advance(WorkRequest sent, long psns, boolean beginsMessage, boolean last) {
        if (window.nextPsn < window.unsentPsn) {
            connection.count(Counter.PACKETS_RESENT);
        } else if (beginsMessage) {
            connection.credits.onNewMessage(sent.opcode);
        }
        window.nextPsn += psns;
        window.unsentPsn = Math.max(window.unsentPsn, window.nextPsn);
        if (last) {
            window.sending++;
            window.sendingFirstPsn = window.nextPsn;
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
