package io.hotverbs.core.handle;

import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.spi.CompletionEntry;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Carries completions out of the gate, so that the caller's handler runs with no lock held. */
final class CompletionBuffer {
    private static final int MAX_ENTRIES = 64;

    final CompletionEntry[] entries;

    private final AtomicBoolean taken = new AtomicBoolean();
    private int next;
    private int end;

    CompletionBuffer(int queueCapacity) {
        entries = Stream.generate(CompletionEntry::new)
                .limit(Math.min(queueCapacity, MAX_ENTRIES))
                .toArray(CompletionEntry[]::new);
    }

    boolean isFree() {
        return !taken.getAcquire();
    }

    /** Returns how many entries a handler that threw did not get to see. */
    int leftovers() {
        return end - next;
    }

    void filled(int count) {
        next = 0;
        end = count;
    }

    /** Called under the gate, which orders it against other takers. */
    CompletionBuffer take() {
        taken.setPlain(true);
        return this;
    }

    /** Serves at least one entry. */
    int serve(int max, CompletionHandler handler) {
        int count = Math.min(max, leftovers());
        try {
            handler.onCompletion(entries[next++]);
            for (int i = 1; i < count; i++) {
                handler.onCompletion(entries[next++]);
            }
        } finally {
            taken.setRelease(false);
        }
        return count;
    }
}
