package io.hotverbs.itest;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** A fuzzer's bytes as choices. Past their end, every choice is the first. */
final class Input {

    private final ByteBuffer bytes;

    Input(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes);
    }

    boolean hasMore() {
        return bytes.hasRemaining();
    }

    int below(int bound) {
        int value = nextByte();
        return (bound > 256 ? value << 8 | nextByte() : value) % bound;
    }

    private int nextByte() {
        return hasMore() ? Byte.toUnsignedInt(bytes.get()) : 0;
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[below(choices.length)];
    }

    /** Changes a few of the first bytes, or none. Something sound that is damaged gets further than noise does. */
    void damage(MemorySegment target, int reach) {
        for (int left = oneOf(0, 1, 1, 2, 5); left > 0 && target.byteSize() > 0; left--) {
            int at = below((int) Math.min(reach, target.byteSize()));
            target.set(JAVA_BYTE, at, (byte) (target.get(JAVA_BYTE, at) ^ nextByte()));
        }
    }
}
