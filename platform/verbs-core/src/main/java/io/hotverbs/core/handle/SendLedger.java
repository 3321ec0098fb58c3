package io.hotverbs.core.handle;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.stream.Stream;

/** The {@link Ledger} of a send queue. */
final class SendLedger extends Ledger {
    /** The word that has the code of the request's opcode above its flags. */
    private static final int KIND = 1;

    private static final int SIGNALED = SendFlags.SIGNALED.bits();

    private final int addedFlags;

    SendLedger(int depth, boolean signalsAll) {
        super(2, depth);
        addedFlags = signalsAll ? SIGNALED : 0;
    }

    void add(WorkRequest request) {
        int at = append(request.id);
        words[at + KIND] = ((long) request.opcode.code() << Integer.SIZE) | request.flags | addedFlags;
    }

    /** Strikes off the request of a successful completion, and the unsignalled ones before it, which may have the same id. */
    boolean strikeSignalled(long id) {
        if (tail != head && isSignalled(tail, id)) {
            tail++;
            return true;
        }
        return strikeAfterUnsignalled(id);
    }

    private boolean strikeAfterUnsignalled(long id) {
        for (int entry = tail; entry != head; entry++) {
            if (isSignalled(entry, id)) {
                tail = entry + 1;
                return true;
            }
        }
        return false;
    }

    private boolean isSignalled(int entry, long id) {
        int at = offsetOf(entry);
        return (words[at + KIND] & SIGNALED) != 0 && words[at] == id;
    }

    void flush(int pair, CompletionQueueHandle into) {
        for (; tail != head; tail++) {
            int at = offsetOf(tail);
            into.salvaged.addFlushed(words[at], opcodeOf(words[at + KIND] >>> Integer.SIZE), pair);
        }
    }

    private static CompletionOpcode opcodeOf(long code) {
        return Stream.of(Opcode.values())
                .filter(opcode -> opcode.code() == code)
                .findFirst()
                .orElseThrow()
                .completion();
    }
}
