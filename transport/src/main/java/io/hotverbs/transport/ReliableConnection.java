package io.hotverbs.transport;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Gid;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.Service;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * One RC queue pair. As a requester it sends through {@link Requester} and hears back through {@link Completer}; as a
 * responder it executes through {@link Responder} and answers through {@link ResponseQueue}.
 */
public final class ReliableConnection extends Pair {
    final Extension extension;
    final SendWindow window = new SendWindow();

    private final Completer completer;
    private final Requester requester;
    private final ResponseQueue responses;
    private final InboundMessage message;
    private final Responder responder;
    private boolean respondedLast;

    ReliableConnection(Transport transport, PairParts parts, Extension extension) {
        super(transport, Service.RC, parts);
        this.extension = extension;
        completer = new Completer(this);
        requester = new Requester(this, completer);
        responses = new ResponseQueue(this);
        message = new InboundMessage(this);
        responder = new Responder(this, responses, message);
    }

    /**
     * Queues an extension's answer to the request with the expected PSN, in order with READ and atomic responses.
     *
     * @param psns how many PSNs the request takes
     * @return false if the peer has as many requests unanswered as it may
     */
    public boolean respond(Response response, long psns) {
        boolean fits = responses.hasRoom();
        if (fits) {
            responses.add(response, psns);
        }
        return fits;
    }

    /** Completes what the extension {@linkplain Extension#holdsCompletion held} and holds no more. */
    public void resume() {
        completer.completeAcknowledged();
        checkDrained();
        wake();
    }

    @Override
    void startReceiving(int firstPsn) {
        responses.start(firstPsn);
    }

    @Override
    void startSending(int firstPsn) {
        completer.start(firstPsn);
    }

    @Override
    void reset() {
        completer.reset();
        message.reset();
        responses.start(0);
    }

    @Override
    void receive(Gid source, Packet packet, MemorySegment buffer, long payload) {
        if (packet.type.operation().isResponse()) {
            completer.onResponse(packet, buffer, payload);
            checkDrained();
        } else {
            responder.onRequest(packet, buffer, payload);
        }
    }

    /** The two roles take turns, or a peer that keeps reading would starve this side's requests into a timeout. */
    @Override
    Step sendOne() {
        Step step = respondedLast ? request() : Step.IDLE;
        if (step != Step.IDLE) {
            respondedLast = step == Step.BLOCKED;
            return step;
        }
        step = responses.sendOne();
        respondedLast = step == Step.SENT;
        return step == Step.IDLE ? request() : step;
    }

    private Step request() {
        return isSending() ? requester.sendOne() : Step.IDLE;
    }

    @Override
    boolean isDrained() {
        return window.completed == window.acknowledged && !window.hasBegunOldest();
    }

    @Override
    void flushSends(CompletionStatus status) {
        completer.flush(status);
    }

    @Override
    void abortMessage() {
        message.abort(CompletionStatus.WR_FLUSH_ERR);
    }

    /** An application may leave right after a message arrives, and the sender must still learn that it did. */
    @Override
    void sayLastWords() {
        responses.sendLastWords();
        responses.dropOwed();
        transport.scheduler.flush();
    }

    @Override
    void onPeerLost() {
        responses.dropOwed();
        fail(CompletionStatus.RETRY_EXC_ERR);
    }

    void releaseAck() {
        responses.releaseAck();
    }

    @Override
    void checkpointProtocol(ByteBuffer out, long nowNs) {
        window.checkpoint(out);
        completer.checkpoint(out, nowNs);
        message.checkpoint(out);
        responses.checkpoint(out);
    }

    @Override
    void restoreProtocol(ByteBuffer in) {
        window.restore(in);
        completer.restore(in);
        message.restore(in);
        responses.restore(in);
    }
}
