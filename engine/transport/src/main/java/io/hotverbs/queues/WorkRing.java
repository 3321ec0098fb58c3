package io.hotverbs.queues;

import io.hotverbs.verbs.spi.BufferList;
import java.nio.ByteBuffer;

/**
 * A ring of requests. As on hardware, a slot is freed when its completion is polled, not when the request ends, so a
 * completion queue as large as its work queues cannot overrun.
 */
class WorkRing extends Ring {
    /** A scatter/gather entry is its address, then its length above its key. */
    static final int BUFFER_WORDS = 2;

    /** The index of the oldest request that has not completed. */
    int completed;

    WorkRing(Source source, String name, int depth, int spareSlots, int slotWords) {
        super(source, name, depth, spareSlots, slotWords);
    }

    /** Frees the slots up to {@code index}, unless that comes from before a reset or from an earlier pair of this number. */
    final void releaseThrough(int index) {
        if (index - tail >= 0 && index - completed < 0) {
            tail = index + 1;
        }
    }

    final void discardAll() {
        tail = completed = head;
    }

    // A loop costs more to set up than to run once, so a lone buffer goes without.

    final void writeBuffers(int at, BufferList buffers) {
        if (buffers.size() == 1) {
            writeBuffer(at, buffers, 0);
            return;
        }
        for (int entry = 0; entry < buffers.size(); entry++) {
            writeBuffer(at + entry * BUFFER_WORDS, buffers, entry);
        }
    }

    final void readBuffers(int at, int count, BufferList into) {
        into.clear();
        if (count == 1) {
            readBuffer(at, into);
            return;
        }
        for (int entry = 0; entry < count; entry++) {
            readBuffer(at + entry * BUFFER_WORDS, into);
        }
    }

    private void writeBuffer(int at, BufferList buffers, int entry) {
        words[at] = buffers.address(entry);
        words[at + 1] = pack(buffers.length(entry), buffers.key(entry));
    }

    private void readBuffer(int at, BufferList into) {
        long lengthAndKey = words[at + 1];
        into.add((int) lengthAndKey, words[at], high(lengthAndKey));
    }

    @Override
    void checkpoint(ByteBuffer out) {
        super.checkpoint(out);
        out.putInt(completed);
    }

    @Override
    void restore(ByteBuffer in) {
        super.restore(in);
        completed = in.getInt();
    }

    /** A shared queue's ring does not use {@link #completed}, so only a pair asks this. */
    final void requireCompletedInOrder() {
        if (Integer.compareUnsigned(completed - tail, size()) > 0) {
            throw new IllegalArgumentException("the checkpoint has a completed request that is not in its queue");
        }
    }
}
