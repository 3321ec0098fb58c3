package io.hotverbs.queues;

import io.hotverbs.verbs.spi.BufferList;

/** The layout of a receive queue. */
final class ReceiveRing extends WorkRing {
    private static final int ID = 0;
    private static final int COUNT = 1;
    private static final int BUFFERS = 2;

    ReceiveRing(Source source, int depth, int buffers) {
        super(source, "receive", depth, 0, BUFFERS + buffers * BUFFER_WORDS);
    }

    boolean offer(long id, BufferList buffers) {
        if (isFull()) {
            return false;
        }
        int at = offsetOf(head++);
        words[at + ID] = id;
        words[at + COUNT] = buffers.size();
        writeBuffers(at + BUFFERS, buffers);
        return true;
    }

    long id(int index) {
        return words[offsetOf(index) + ID];
    }

    void read(int index, BufferList into) {
        int at = offsetOf(index);
        readBuffers(at + BUFFERS, (int) words[at + COUNT], into);
    }
}
