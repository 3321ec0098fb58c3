package io.hotverbs.transport;

import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import org.jspecify.annotations.Nullable;

/** Lets an extension steer the responder: its expected PSN, its queue of answers and its NAKs. */
public final class ReceiveControl {

    private final ReliableConnection connection;
    private final Responder responder;
    private final ResponseQueue responses;
    private final InboundMessage message;

    ReceiveControl(
            ReliableConnection connection, Responder responder, ResponseQueue responses, InboundMessage message) {
        this.connection = connection;
        this.responder = responder;
        this.responses = responses;
        this.message = message;
    }

    public long expectedPsn() {
        return responses.expectedPsn();
    }

    public long psnFromWire(int psn) {
        return connection.transport.psns.fromWire(psn, expectedPsn());
    }

    /** Notes a request that has come ahead of its turn. */
    public void onGap() {
        connection.count(Counter.OUT_OF_SEQUENCE);
        responses.onGap();
    }

    /** Returns whether a request can come now, and its answer would fit in the queue. */
    public boolean hasRoomFor(boolean read) {
        return message.isBetweenMessages() && responses.hasRoom(read);
    }

    /** Accepts the request with the expected PSN, and queues its answer in order with the others. */
    public void respond(Response response, long psns) {
        responses.add(response, psns);
    }

    /** Returns the remembered answer that a PSN belongs to. */
    public @Nullable Response find(long psn) {
        return responses.find(psn);
    }

    /** Sends a remembered answer again, from this PSN on. */
    public void repeat(Response response, long psn) {
        responses.repeat(response, psn);
    }

    /** Expects a PSN of a remembered answer again, and forgets the answers after that one. */
    public void retreatTo(long psn) {
        responses.retreatTo(psn);
    }

    /** Takes back a {@link #retreatTo}, because the request has come again. */
    public void reinstate() {
        responses.reinstate();
    }

    /** Owes a NAK for the expected PSN. All but an RNR NAK put the connection in the error state. */
    public void refuse(int syndrome) {
        responder.refuse(syndrome);
    }

    /** Returns the syndrome of a positive answer, with the credits that there are now. */
    public int ackSyndrome() {
        return connection.credits.ackSyndrome();
    }

    public int msn() {
        return responses.msn();
    }

    /** Enters the error state for a reason that no request is to blame for. */
    public void failFatally() {
        connection.raise(AsyncEvent.Type.QP_FATAL);
        connection.fail(CompletionStatus.WR_FLUSH_ERR);
    }
}
