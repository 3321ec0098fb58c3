package io.hotverbs.transport;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.wire.Syndrome;
import java.nio.ByteBuffer;

/**
 * End-to-end flow control: a message that needs a receive waits until the responder has said that it has one. One
 * message may exceed the credits, so that a responder which had none is asked again.
 */
final class Credits {

    private final boolean areUsed;
    private final WorkQueues queues;

    /** Messages sent for the first time, counted as the responder counts them in its MSN. */
    private int sent;

    private int limit;
    private boolean unlimited;

    Credits(boolean areUsed, WorkQueues queues) {
        this.areUsed = areUsed;
        this.queues = queues;
    }

    void start() {
        sent = limit = 0;
        unlimited = !areUsed;
    }

    /** Returns the syndrome of the responder's positive answers, which advertises its own credits. */
    int ackSyndrome() {
        int receives = areUsed ? queues.credits() : WorkQueues.NO_RECEIVE;
        return receives == WorkQueues.NO_RECEIVE ? Syndrome.ACK : Syndrome.ackWithCredits(receives);
    }

    boolean allow(Opcode opcode) {
        return unlimited || !needsReceive(opcode) || limit - sent >= 0;
    }

    void onNewMessage(Opcode opcode) {
        sent++;
        limit += unlimited || needsReceive(opcode) ? 0 : 1;
    }

    private static boolean needsReceive(Opcode opcode) {
        return opcode.completion() == CompletionOpcode.SEND || opcode == Opcode.WRITE_WITH_IMMEDIATE;
    }

    /** Takes a positive AETH, and returns whether more may be sent now. */
    boolean take(int syndrome, int msn) {
        if (unlimited) {
            return false;
        }
        unlimited = syndrome == Syndrome.ACK;
        // The MSN has 24 bits.
        int gain = ((msn + Syndrome.credits(syndrome) - limit) << 8) >> 8;
        limit += Math.max(0, gain);
        return unlimited || gain > 0;
    }

    void checkpoint(ByteBuffer out) {
        out.putInt(sent).putInt(limit).put((byte) (unlimited ? 1 : 0));
    }

    void restore(ByteBuffer in) {
        sent = in.getInt();
        limit = in.getInt();
        unlimited = in.get() != 0;
    }
}
