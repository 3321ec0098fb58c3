package io.hotverbs.core.handle;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.DriverReceiveQueue;

/** The {@link Ledger} of a receive queue. That of a shared one has the buffers too, so that its receives can be posted again. */
final class ReceiveLedger extends Ledger {
    private static final int COUNT = 1;
    private static final int BUFFERS = 2;
    private static final int BUFFER_WORDS = 3;

    /** A shared queue has room again as soon as a message takes a receive, so the completion queues may hold many more. */
    private static final int MOST_SHARED = 1 << 22;

    private ReceiveLedger(int entryWords, int most) {
        super(entryWords, most);
    }

    static ReceiveLedger ofPair(int depth) {
        return new ReceiveLedger(1, depth);
    }

    static ReceiveLedger ofSharedQueue(int buffers) {
        return new ReceiveLedger(BUFFERS + buffers * BUFFER_WORDS, MOST_SHARED);
    }

    void add(long id, BufferList buffers) {
        int at = append(id);
        if (entryWords > 1) {
            addBuffers(at, buffers);
        }
    }

    private void addBuffers(int entry, BufferList buffers) {
        words[entry + COUNT] = buffers.size();
        for (int i = 0, at = entry + BUFFERS; i < buffers.size(); i++, at += BUFFER_WORDS) {
            words[at] = buffers.key(i);
            words[at + 1] = buffers.address(i);
            words[at + 2] = buffers.length(i);
        }
    }

    /** Strikes off one receive. Older ones may still be filling on other queue pairs, and close up. */
    boolean strike(long id) {
        if (tail != head && words[offsetOf(tail)] == id) {
            tail++;
            return true;
        }
        return strikeOutOfTurn(id);
    }

    private boolean strikeOutOfTurn(long id) {
        int entry = find(id);
        if (entry == head) {
            return false;
        }
        for (; entry != tail; entry--) {
            System.arraycopy(words, offsetOf(entry - 1), words, offsetOf(entry), entryWords);
        }
        tail++;
        return true;
    }

    /** Ends the oldest receives, so that {@code kept} are left. */
    void flush(int kept, int pair, CompletionQueueHandle into) {
        for (; size() > kept; tail++) {
            into.salvaged.addFlushed(words[offsetOf(tail)], CompletionOpcode.RECEIVE, pair);
        }
    }

    /** Posts the newest {@code count} receives of a shared queue to an empty one. */
    void postNewest(int count, DriverReceiveQueue queue) {
        var buffers = new BufferList();
        for (int entry = head - Math.min(count, size()); entry != head; entry++) {
            int start = offsetOf(entry);
            buffers.clear();
            for (int at = start + BUFFERS; buffers.size() < words[start + COUNT]; at += BUFFER_WORDS) {
                buffers.add((int) words[at], words[at + 1], words[at + 2]);
            }
            if (!queue.postReceive(words[start], buffers)) {
                throw new VerbsException(Errno.ENOMEM, "a new shared queue has no room for " + count + " receives");
            }
        }
        queue.ringReceive();
    }
}
