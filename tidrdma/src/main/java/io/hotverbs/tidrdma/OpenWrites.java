package io.hotverbs.tidrdma;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The places in the send queue of the TID WRITEs that have been asked for and are not wholly acknowledged, oldest first. */
final class OpenWrites {

    private final int[] indexes = new int[WriteRequester.MOST_OPEN];
    private int size;

    int size() {
        return size;
    }

    void add(int index) {
        indexes[size++] = index;
    }

    void removeOldest() {
        System.arraycopy(indexes, 1, indexes, 0, --size);
    }

    boolean isOldest(int index) {
        return size > 0 && indexes[0] == index;
    }

    boolean hasOneBefore(int index) {
        return size > 0 && indexes[0] - index < 0;
    }

    void clear() {
        size = 0;
    }

    void checkpoint(ByteBuffer out) {
        out.put((byte) size);
        Arrays.stream(indexes, 0, size).forEach(out::putInt);
    }

    void restore(ByteBuffer in) {
        for (int left = in.get(); left > 0; left--) {
            add(in.getInt());
        }
    }
}
