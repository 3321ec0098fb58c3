package org.example.tiny;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.Opcode;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;

/** What goes over the link: a piece of a request, or the answer to one. */
record Packet(int destination, int psn, Body body, ByteBuffer payload) {
    static final int MAX_PAYLOAD = 4096;
    static final int PSN_MASK = 0xff_ffff;
    static final Set<Opcode> OPCODES =
            Set.of(Opcode.SEND, Opcode.SEND_WITH_IMMEDIATE, Opcode.WRITE, Opcode.WRITE_WITH_IMMEDIATE, Opcode.READ);

    // The link keeps RoCE's connection messages for itself, so these start with no opcode of RoCE.
    private static final int PIECE = 0xd1_000001;
    private static final int ANSWER = 0xd2_000001;
    private static final int PIECE_BYTES = 44;
    private static final int ANSWER_BYTES = 20;

    sealed interface Body {}

    /** Part of a message. {@code remote} has the whole message's length, also for a SEND. */
    record Piece(Opcode opcode, Range remote, int offset, int size, int immediate) implements Body {
        boolean isLast() {
            return offset + size == remote.length();
        }

        private boolean fits(int payloadBytes) {
            return OPCODES.contains(opcode)
                    && offset >= 0
                    && size >= 0
                    && size <= MAX_PAYLOAD
                    && (long) offset + size <= remote.length()
                    && payloadBytes == (opcode == Opcode.READ ? 0 : size);
        }
    }

    /** How the request ends. {@code RNR_RETRY_EXC_ERR} ends it only if the requester has no retry left. */
    record Answer(CompletionStatus status, int rnrTimer) implements Body {}

    int bytes() {
        return (body instanceof Piece ? PIECE_BYTES : ANSWER_BYTES) + payload.remaining();
    }

    void write(ByteBuffer out) {
        out.putInt(body instanceof Piece ? PIECE : ANSWER).putInt(destination).putInt(psn);
        switch (body) {
            case Piece piece -> {
                piece.remote.write(out.putInt(piece.opcode.code()));
                out.putInt(piece.offset).putInt(piece.size).putInt(piece.immediate);
            }
            case Answer answer -> out.putInt(answer.status.code()).putInt(answer.rnrTimer);
        }
        out.put(payload.duplicate());
    }

    /** Returns nothing for a malformed packet. Anyone on the link can send one, and throwing would lose the device. */
    static Optional<Packet> read(ByteBuffer in) {
        try {
            int kind = in.getInt();
            int destination = in.getInt();
            int psn = in.getInt();
            Body body = kind == PIECE
                    ? new Piece(Codes.opcode(in.getInt()), Range.read(in), in.getInt(), in.getInt(), in.getInt())
                    : new Answer(Codes.status(in.getInt()), in.getInt() & 31);
            boolean valid = body instanceof Piece piece ? piece.fits(in.remaining()) : kind == ANSWER;
            return valid ? Optional.of(new Packet(destination, psn, body, in.slice())) : Optional.empty();
        } catch (BufferUnderflowException | NoSuchElementException _) {
            return Optional.empty();
        }
    }
}
