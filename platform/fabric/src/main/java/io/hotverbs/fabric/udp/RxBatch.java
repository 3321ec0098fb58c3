package io.hotverbs.fabric.udp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.BitSet;

/** The datagrams that one system call received (GRO). They have one sender, and all but the last have one size. */
final class RxBatch {
    static final int MAX_BYTES = 1 << 16;

    final MemorySegment memory;
    final ByteBuffer bytes;

    /** The datagrams that have been passed on to other queues, by their places. */
    final BitSet steeredAway = new BitSet();

    long sourceHigh;
    long sourceLow;
    int sourcePort;
    int trafficClass;
    int length;
    int datagramBytes;

    /** The place that the first datagram had when it arrived, which is probably its IPv4 identification. */
    int firstPlace;

    RxBatch(int capacity) {
        memory = Arena.ofAuto().allocate(capacity, Long.BYTES);
        bytes = memory.asByteBuffer();
    }

    /** Returns how many datagrams it has. An empty one counts too. */
    int count() {
        return length <= datagramBytes ? 1 : Math.ceilDiv(length, datagramBytes);
    }

    int lengthOf(int place) {
        return Math.min(datagramBytes, length - place * datagramBytes);
    }

    /** Becomes a copy of one datagram of another batch. */
    void copy(RxBatch from, int place) {
        sourceHigh = from.sourceHigh;
        sourceLow = from.sourceLow;
        sourcePort = from.sourcePort;
        trafficClass = from.trafficClass;
        length = datagramBytes = from.lengthOf(place);
        firstPlace = place;
        MemorySegment.copy(from.memory, (long) place * from.datagramBytes, memory, 0, length);
    }
}
