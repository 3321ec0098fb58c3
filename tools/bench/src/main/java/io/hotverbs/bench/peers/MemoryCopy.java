package io.hotverbs.bench.peers;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The GB/s of copying one mebibyte again and again, on one core. */
public final class MemoryCopy {
    private MemoryCopy() {}

    public static void main(String[] arguments) {
        MemorySegment from = Arena.global().allocate(1 << 20, 4096).fill((byte) 1);
        MemorySegment to = Arena.global().allocate(1 << 20, 4096);
        System.out.println(Timing.perNs(() -> to.copyFrom(from).byteSize()));
    }
}
