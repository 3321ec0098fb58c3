package io.hotverbs.fabric.udp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** The datagrams that one system call received (GRO). They have one sender, and all but the last have one size. */
final class RxBatch {

    static final int MAX_BYTES = 1 << 16;

    final MemorySegment memory = Arena.ofAuto().allocate(MAX_BYTES, Long.BYTES);
    final ByteBuffer bytes = memory.asByteBuffer();

    long sourceHigh;
    long sourceLow;
    int sourcePort;
    int length;
    int datagramBytes;
}
