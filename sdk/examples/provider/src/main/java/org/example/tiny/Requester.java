package org.example.tiny;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.Opcode;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/** Sends the oldest request piece by piece. Each piece waits for its answer, which keeps all in order. */
final class Requester {
    private static final int ENDLESS_RNR_RETRIES = 7;
    private static final long NEVER = Long.MAX_VALUE;

    private final TinyQp pair;
    private int answeredPieces;
    private int answeredBytes;
    private int timeouts;
    private int rnrWaits;
    private boolean awaitsAnswer;
    /** How long until the piece is sent again, from {@link #waitStartNs}. It is 0 when the piece is due. */
    private long waitNs;
    /** Empty until the tick after a wait began, since only a tick knows the time. */
    private OptionalLong waitStartNs = OptionalLong.empty();

    Requester(TinyQp pair) {
        this.pair = pair;
    }

    /** Returns false if the link is full. */
    boolean transmit() {
        if (waitNs > 0 || pair.sends.isEmpty()) {
            return true;
        }
        Request request = pair.sends.oldest();
        if (!Packet.OPCODES.contains(request.opcode())) {
            fail(CompletionStatus.LOC_QP_OP_ERR);
            return true;
        }
        int size = sizeOfPiece(request);
        ByteBuffer payload = ByteBuffer.allocate(request.opcode() == Opcode.READ ? 0 : size);
        if (request.has(SendFlags.INLINE)) {
            payload = request.inline();
        } else if (!pair.memory.gather(request.buffers(), 0, answeredBytes, payload)) {
            fail(CompletionStatus.LOC_PROT_ERR);
            return true;
        }
        var piece = new Packet.Piece(request.opcode(), request.remote(), answeredBytes, size, request.immediate());
        if (!pair.send(pair.packet(psn(), piece, payload))) {
            return false;
        }
        pair.count(Counter.PACKETS_RESENT, timeouts + rnrWaits > 0 ? 1 : 0);
        int timeout = pair.attributes.get(QueuePairAttribute.TIMEOUT);
        startWait(timeout == 0 ? NEVER : 4096L << timeout, true);
        return true;
    }

    void onAnswer(int psn, Packet.Answer answer, ByteBuffer payload) {
        if (pair.sends.isEmpty() || psn != psn()) {
            pair.count(Counter.PACKETS_DROPPED, 1);
            return;
        }
        switch (answer.status()) {
            case SUCCESS -> advance(pair.sends.oldest(), payload);
            case RNR_RETRY_EXC_ERR -> awaitReceive(answer.rnrTimer());
            default -> fail(answer.status());
        }
    }

    private void advance(Request request, ByteBuffer payload) {
        int size = sizeOfPiece(request);
        boolean reads = request.opcode() == Opcode.READ;
        if (payload.remaining() != (reads ? size : 0)) {
            fail(CompletionStatus.BAD_RESP_ERR);
        } else if (reads && !pair.memory.scatter(request.buffers(), Access.LOCAL_WRITE.bit(), answeredBytes, payload)) {
            fail(CompletionStatus.LOC_PROT_ERR);
        } else {
            answeredPieces++;
            answeredBytes += size;
            timeouts = 0;
            rnrWaits = 0;
            startWait(0, false);
            if (answeredBytes == request.length()) {
                answeredBytes = 0;
                pair.sends.succeed(request, pair.setup.signalsAll() || request.has(SendFlags.SIGNALED));
            }
        }
    }

    private void awaitReceive(int timer) {
        pair.count(Counter.RNR_NAKS_RECEIVED, 1);
        int allowed = pair.attributes.get(QueuePairAttribute.RNR_RETRY);
        if (allowed != ENDLESS_RNR_RETRIES && rnrWaits >= allowed) {
            fail(CompletionStatus.RNR_RETRY_EXC_ERR);
            return;
        }
        timeouts = 0;
        rnrWaits = Math.min(rnrWaits + 1, ENDLESS_RNR_RETRIES);
        // InfiniBand's scale: 10, 20, 30, 40, 60, 80, 120 microseconds and so on, with 0 as its last step.
        int step = timer == 0 ? 32 : timer;
        startWait((step == 1 || step % 2 == 0 ? 10_000L : 15_000L) << (step / 2), false);
    }

    /** Returns the nanoseconds until the next tick is needed. */
    long tick(long nowNs) {
        if (waitNs == 0 || waitNs == NEVER || pair.sends.isEmpty()) {
            return NEVER;
        }
        if (waitStartNs.isEmpty() || (awaitsAnswer && pair.isPeerPaused())) {
            waitStartNs = OptionalLong.of(nowNs);
        }
        if (leftNs(nowNs) > 0) {
            return leftNs(nowNs);
        }
        if (awaitsAnswer) {
            pair.count(Counter.TIMEOUTS, 1);
            if (++timeouts > pair.attributes.get(QueuePairAttribute.RETRY_CNT)) {
                fail(CompletionStatus.RETRY_EXC_ERR);
            }
        }
        startWait(0, false);
        pair.askForTurn();
        return 0;
    }

    void fail(CompletionStatus status) {
        if (!pair.sends.isEmpty()) {
            pair.sends.fail(status);
        }
        pair.moveTo(QueuePairState.ERROR);
    }

    private void startWait(long nanos, boolean forAnswer) {
        waitNs = nanos;
        waitStartNs = OptionalLong.empty();
        awaitsAnswer = forAnswer;
    }

    private long leftNs(long nowNs) {
        return waitNs - (nowNs - waitStartNs.orElse(nowNs));
    }

    private int psn() {
        return (pair.attributes.get(QueuePairAttribute.SQ_PSN) + answeredPieces) & Packet.PSN_MASK;
    }

    private int sizeOfPiece(Request request) {
        return Math.min(
                request.length() - answeredBytes,
                pair.attributes.get(QueuePairAttribute.PATH_MTU).bytes());
    }

    void checkpoint(ByteBuffer out, long nowNs) {
        out.putInt(answeredPieces).putInt(answeredBytes).putInt(timeouts).putInt(rnrWaits);
        // A wait that is overdue must still run out in the successor, or its timeout would not count.
        out.putLong(waitNs == 0 ? 0 : Math.max(1, leftNs(nowNs))).putInt(awaitsAnswer ? 1 : 0);
    }

    void restore(ByteBuffer in) {
        answeredPieces = in.getInt();
        answeredBytes = in.getInt();
        timeouts = in.getInt();
        rnrWaits = in.getInt();
        startWait(in.getLong(), in.getInt() != 0);
    }
}
