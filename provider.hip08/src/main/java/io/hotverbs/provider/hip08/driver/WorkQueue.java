package io.hotverbs.provider.hip08.driver;

import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.spi.Rings;
import java.nio.ByteBuffer;

/** The counters of a ring whose requests complete in order, and the ids that the adapter never sees. */
final class WorkQueue {

    static final int CHECKPOINT_BYTES = 2 * Integer.BYTES;

    final Ring ring;

    /** As the adapter has been told. */
    int head;

    int tail;

    /** Requests that are in the ring past the head, and wait for their doorbell. */
    private int unannounced;

    private final long[] ids;

    WorkQueue(Ring ring, Rings memory, String name) {
        this.ring = ring;
        this.ids = memory.words(name + " ids", ring.depth);
    }

    boolean isFull() {
        return next() - tail >= ring.depth;
    }

    /** Returns the counter of the slot to fill. */
    int next() {
        return head + unannounced;
    }

    void add(long id) {
        ids[ring.slot(next())] = id;
        unannounced++;
    }

    /** Moves the head past the requests added since the last call, and returns whether there were any. */
    boolean advanceHead() {
        boolean any = unannounced > 0;
        head += unannounced;
        unannounced = 0;
        return any;
    }

    boolean isEmpty() {
        return head == tail;
    }

    /** Returns whether the slot that an index names holds a request that has not been retired. */
    boolean isPosted(int index) {
        return !isEmpty() && ring.slot(index - tail) < head - tail;
    }

    /** Retires the requests before a slot, which were unsignalled. */
    void skipTo(int index) {
        tail += ring.slot(index - tail);
    }

    long retireOldest() {
        return idOf(tail++);
    }

    long idOf(int counter) {
        return ids[ring.slot(counter)];
    }

    void reset() {
        head = tail = 0;
    }

    void checkpoint(ByteBuffer out) {
        out.putInt(head).putInt(tail);
    }

    void restore(ByteBuffer in) {
        head = in.getInt();
        tail = in.getInt();
    }
}
