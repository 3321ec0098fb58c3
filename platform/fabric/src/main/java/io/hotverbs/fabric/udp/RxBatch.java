package io.hotverbs.fabric.udp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** What one call took from a socket: datagrams of one sender and, but for the last, of one size. */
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
