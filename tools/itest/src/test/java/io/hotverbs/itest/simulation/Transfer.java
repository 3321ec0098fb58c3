package io.hotverbs.itest.simulation;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The reference for one direction of a stream: its bytes, and how many of them have been written and read. */
final class Transfer {
    private static final int MOST_BYTES = 2 << 20;

    /** Each transfer is a different stretch of this, so a byte from the wrong place or stream shows. */
    private static final byte[] NOISE = new Dice(0).bytes(2 * MOST_BYTES);

    final int length;
    int written;
    int read;

    /** Whether the writer has announced its end, by a half close or a close. */
    boolean isFinished;

    private final int start;

    Transfer(Dice dice) {
        length = dice.between(0, dice.oneOf(0, 100, 50_000, 50_000, 400_000, MOST_BYTES));
        start = dice.between(0, MOST_BYTES);
    }

    /** Returns the next bytes to write. */
    ByteBuffer next(int count) {
        return ByteBuffer.wrap(NOISE, start + written, count);
    }

    void onRead(byte[] bytes, int count, Object reader) {
        Mismatch.require(read + count <= written, reader, "it reads more than was written");
        int wrong = Arrays.mismatch(bytes, 0, count, NOISE, start + read, start + read + count);
        if (wrong >= 0) {
            throw new Mismatch(reader, "byte " + (read + wrong) + " is not the one that was written");
        }
        read += count;
    }

    void onEndOfStream(Object reader) {
        Mismatch.require(isFinished, reader, "the stream ends before the writer has ended it");
        Mismatch.requireEqual(written, read, reader, "the count of bytes before the end of the stream");
    }

    @Override
    public String toString() {
        return "%d of %d written and %d read".formatted(written, length, read);
    }
}
