package org.example.tiny;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.Rings;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** A send or receive queue. Its ring stays in place through a swap, so only the cursors are checkpointed. */
final class WorkQueue {
    private final MemorySegment ring;
    private final CompletionOpcode kind;
    private final int depth;
    private final int pair;
    private final Completions completions;
    private long posted;
    private long finished;
    /** A slot is free only when a completion has been polled, or a consumer could overrun its completion queue. */
    private long freed;

    WorkQueue(Rings rings, CompletionOpcode kind, int depth, int pair, Completions completions) {
        this.ring = rings.memory(kind.isReceive() ? "receives" : "sends", (long) depth * Request.BYTES);
        this.kind = kind;
        this.depth = depth;
        this.pair = pair;
        this.completions = completions;
    }

    boolean post(Request request) {
        if (posted - freed == depth) {
            return false;
        }
        request.write(slot(posted++));
        return true;
    }

    boolean isEmpty() {
        return finished == posted;
    }

    Request oldest() {
        return Request.read(slot(finished));
    }

    void succeed(Request request, boolean signalled) {
        if (signalled) {
            finish(entry(request.opcode().completion(), request.length()));
        } else {
            finished++;
        }
    }

    void deliver(CompletionOpcode opcode, Packet.Piece last) {
        CompletionEntry entry = entry(opcode, last.remote().length());
        if (last.opcode() != Opcode.SEND) {
            entry.flags = CompletionEntry.WITH_IMMEDIATE;
            entry.immediate = last.immediate();
        }
        finish(entry);
    }

    void fail(CompletionStatus status) {
        CompletionEntry entry = entry(kind, 0);
        entry.status = status;
        finish(entry);
    }

    void flush() {
        while (!isEmpty()) {
            fail(CompletionStatus.WR_FLUSH_ERR);
        }
    }

    void discard() {
        finished = posted;
        freed = posted;
    }

    /** A completion from before a reset frees nothing. */
    void freeUpTo(long cursor) {
        freed = Math.clamp(cursor, freed, finished);
    }

    private CompletionEntry entry(CompletionOpcode opcode, int length) {
        var entry = new CompletionEntry();
        entry.id = oldest().id();
        entry.opcode = opcode;
        entry.length = length;
        entry.queuePairNumber = pair;
        return entry;
    }

    private void finish(CompletionEntry entry) {
        completions.add(entry, ++finished);
    }

    private ByteBuffer slot(long cursor) {
        return ring.asSlice(cursor % depth * Request.BYTES, Request.BYTES).asByteBuffer();
    }

    void checkpoint(ByteBuffer out) {
        out.putLong(posted).putLong(finished).putLong(freed);
    }

    void restore(ByteBuffer in) {
        posted = in.getLong();
        finished = in.getLong();
        freed = in.getLong();
    }
}
