package org.example.tiny;

import static io.hotverbs.verbs.CompletionStatus.SUCCESS;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.spi.Opcode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** Checks and executes the peer's pieces, each once, and answers them. */
final class Responder {
    private final TinyQp pair;
    private int executedPieces;
    /** The answer that waits for room on the link. The peer has one piece under way, so one is enough. */
    private Optional<Packet> unsent = Optional.empty();

    Responder(TinyQp pair) {
        this.pair = pair;
    }

    void onPiece(int psn, Packet.Piece piece, ByteBuffer payload) {
        int behind = (pair.attributes.get(QueuePairAttribute.RQ_PSN) + executedPieces - psn) & Packet.PSN_MASK;
        if (behind > 1) {
            pair.count(Counter.OUT_OF_SEQUENCE, 1);
            return;
        }
        boolean isNew = behind == 0;
        pair.count(Counter.DUPLICATES_RECEIVED, isNew ? 0 : 1);
        ByteBuffer fetched = ByteBuffer.allocate(piece.opcode() == Opcode.READ ? piece.size() : 0);
        CompletionStatus status = switch (piece.opcode()) {
            case READ -> read(piece, fetched);
            case WRITE, WRITE_WITH_IMMEDIATE -> isNew ? write(piece, payload) : SUCCESS;
            default -> isNew ? receive(piece, payload) : SUCCESS;
        };
        if (status == SUCCESS) {
            executedPieces += isNew ? 1 : 0;
        } else if (status != CompletionStatus.RNR_RETRY_EXC_ERR) {
            pair.moveTo(QueuePairState.ERROR);
        }
        var answer = new Packet.Answer(status, pair.attributes.get(QueuePairAttribute.MIN_RNR_TIMER));
        unsent = Optional.of(pair.packet(psn, answer, status == SUCCESS ? fetched : fetched.limit(0)));
    }

    private CompletionStatus read(Packet.Piece piece, ByteBuffer fetched) {
        if (!allows(Access.REMOTE_READ) || pair.attributes.get(QueuePairAttribute.MAX_DEST_RD_ATOMIC) == 0) {
            return CompletionStatus.REM_INV_REQ_ERR;
        }
        boolean copied = pair.memory.gather(List.of(piece.remote()), Access.REMOTE_READ.bit(), piece.offset(), fetched);
        return copied ? SUCCESS : CompletionStatus.REM_ACCESS_ERR;
    }

    private CompletionStatus write(Packet.Piece piece, ByteBuffer payload) {
        boolean usesReceive = piece.isLast() && piece.opcode() == Opcode.WRITE_WITH_IMMEDIATE;
        if (!allows(Access.REMOTE_WRITE)) {
            return CompletionStatus.REM_INV_REQ_ERR;
        }
        if (usesReceive && pair.receives.isEmpty()) {
            return CompletionStatus.RNR_RETRY_EXC_ERR;
        }
        if (!pair.memory.scatter(List.of(piece.remote()), Access.REMOTE_WRITE.bit(), piece.offset(), payload)) {
            return CompletionStatus.REM_ACCESS_ERR;
        }
        if (usesReceive) {
            pair.receives.deliver(CompletionOpcode.RECEIVE_WRITE_WITH_IMMEDIATE, piece);
        }
        return SUCCESS;
    }

    private CompletionStatus receive(Packet.Piece piece, ByteBuffer payload) {
        if (pair.receives.isEmpty()) {
            return CompletionStatus.RNR_RETRY_EXC_ERR;
        }
        Request receive = pair.receives.oldest();
        if (piece.remote().length() > receive.length()) {
            pair.receives.fail(CompletionStatus.LOC_LEN_ERR);
            return CompletionStatus.REM_INV_REQ_ERR;
        }
        if (!pair.memory.scatter(receive.buffers(), Access.LOCAL_WRITE.bit(), piece.offset(), payload)) {
            pair.receives.fail(CompletionStatus.LOC_PROT_ERR);
            return CompletionStatus.REM_OP_ERR;
        }
        if (piece.isLast()) {
            pair.receives.deliver(CompletionOpcode.RECEIVE, piece);
        }
        return SUCCESS;
    }

    private boolean allows(Access right) {
        return pair.attributes.get(QueuePairAttribute.ACCESS_FLAGS).contains(right);
    }

    /** Returns false if the link is full. */
    boolean transmit() {
        if (unsent.isPresent() && pair.send(unsent.get())) {
            unsent = Optional.empty();
        }
        return unsent.isEmpty();
    }

    void checkpoint(ByteBuffer out) {
        out.putInt(executedPieces).putInt(unsent.map(Packet::bytes).orElse(0));
        unsent.ifPresent(answer -> answer.write(out));
    }

    void restore(ByteBuffer in) {
        executedPieces = in.getInt();
        byte[] answer = new byte[in.getInt()];
        in.get(answer);
        unsent = Packet.read(ByteBuffer.wrap(answer));
    }
}
