package io.hotverbs.channel;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** The ring buffer of one direction. Its memory belongs to no device, so it survives the loss of one. */
final class Ring {
    static final int BYTES = 1 << 20;

    private static final int PAGE_BYTES = 4096;

    final MemorySegment memory = Arena.ofAuto().allocate(BYTES, PAGE_BYTES);

    static int offsetOf(long position) {
        return (int) (position % BYTES);
    }

    /** Returns how many of {@code wanted} bytes from a position lie before the ring's end. */
    static int unbroken(long position, long wanted) {
        return (int) Math.min(wanted, BYTES - offsetOf(position));
    }

    ByteBuffer at(long position, long wanted) {
        return memory.asSlice(offsetOf(position), unbroken(position, wanted)).asByteBuffer();
    }
}
