package io.hotverbs.queues;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Rings;
import java.nio.ByteBuffer;

/** Equal slots of 64-bit words, named by a counter that runs on past the end and wraps at 2<sup>32</sup>. */
class Ring {
    /** Where a ring's words come from: {@link Rings#words}, or {@link Rings#replaceWords} for a resize. */
    interface Source {
        long[] words(String name, int count);
    }

    final long[] words;
    final int depth;

    /** The index of the next slot to fill. */
    int head;

    /** The index of the oldest slot still in use. */
    int tail;

    private final int mask;
    private final int slotWords;

    Ring(Source source, String name, int depth, int slotWords) {
        this(source, name, depth, 0, slotWords);
    }

    Ring(Source source, String name, int depth, int spareSlots, int slotWords) {
        int slots = depth + spareSlots <= 1 ? 1 : Integer.highestOneBit(depth + spareSlots - 1) << 1;
        this.words = source.words(name, slots * slotWords);
        this.depth = depth;
        this.mask = slots - 1;
        this.slotWords = slotWords;
    }

    final int size() {
        return head - tail;
    }

    boolean isFull() {
        return size() == depth;
    }

    final void moveOldestTo(Ring other) {
        System.arraycopy(words, offsetOf(tail++), other.words, other.offsetOf(other.head++), slotWords);
    }

    final void moveAllTo(Ring other) {
        while (size() > 0) {
            moveOldestTo(other);
        }
    }

    final void requireFitsIn(int newDepth, String contents) {
        if (size() > newDepth) {
            throw new VerbsException(
                    EINVAL, "the queue holds " + size() + " " + contents + ", which do not fit in " + newDepth);
        }
    }

    final int offsetOf(int index) {
        return (index & mask) * slotWords;
    }

    static long pack(long high, int low) {
        return (high << Integer.SIZE) | Integer.toUnsignedLong(low);
    }

    static long high(long word) {
        return word >>> Integer.SIZE;
    }

    void checkpoint(ByteBuffer out) {
        out.putInt(head).putInt(tail);
    }

    void restore(ByteBuffer in) {
        head = in.getInt();
        tail = in.getInt();
        if (Integer.compareUnsigned(size(), mask + 1) > 0) {
            throw new IllegalArgumentException("the checkpoint has " + size() + " entries in a ring of " + (mask + 1));
        }
    }
}
