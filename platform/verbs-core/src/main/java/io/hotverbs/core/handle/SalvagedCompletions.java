package io.hotverbs.core.handle;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.CompletionEntry;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The completions that a recovery has left for one queue. They are older than any of the new driver. */
final class SalvagedCompletions {
    private @Nullable Queue<CompletionEntry> entries;

    boolean isEmpty() {
        return entries == null;
    }

    void add(CompletionEntry entry) {
        if (entries == null) {
            entries = new ArrayDeque<>();
        }
        entries.add(entry);
    }

    void addFlushed(long id, CompletionOpcode opcode, int pair) {
        var entry = new CompletionEntry();
        entry.id = id;
        entry.queuePairNumber = pair;
        entry.setOutcome(CompletionStatus.WR_FLUSH_ERR, opcode);
        add(entry);
    }

    /** Puts up to {@code max} in the place of the first entries of {@code into}, and returns how many. */
    int moveTo(CompletionEntry[] into, int max) {
        Queue<CompletionEntry> left = requireNonNull(entries);
        int count = Math.min(max, left.size());
        for (int i = 0; i < count; i++) {
            into[i] = left.remove();
        }
        entries = left.isEmpty() ? null : left;
        return count;
    }
}
