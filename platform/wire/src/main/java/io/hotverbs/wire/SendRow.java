package io.hotverbs.wire;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * One packet that stands for several {@link PlainSend}s with consecutive PSNs, on a link that carries bursts. It has their
 * base transport header, with an opcode from the manufacturers' range, and then each message behind its length.
 */
public final class SendRow {
    public static final int HEADER_BYTES = Packet.BTH_BYTES;
    public static final int PREFIX_BYTES = Integer.BYTES;

    private static final long HEAD = (0xc0L << 56) | ((long) Packet.DEFAULT_PARTITION << 32);

    private SendRow() {}

    /** Returns the room that a message takes. */
    public static int sizeOf(int payloadLength) {
        return PREFIX_BYTES + ((payloadLength + 3) & -4);
    }

    /** Returns where the first message goes. */
    public static long encode(MemorySegment buffer, long offset, int destination, int firstPsn) {
        buffer.set(Packet.LONG, offset, HEAD | destination);
        buffer.set(Packet.INT, offset + Long.BYTES, firstPsn);
        return offset + HEADER_BYTES;
    }

    public static void setLength(MemorySegment buffer, long message, int payloadLength) {
        buffer.set(JAVA_INT_UNALIGNED, message, payloadLength);
    }

    /** Returns the queue pair that a packet is for, or -1 if it is no row. */
    public static int destinationOf(MemorySegment buffer, long offset, int length) {
        long head = length > HEADER_BYTES ? buffer.get(Packet.LONG, offset) : 0;
        return (head & ~Packet.LOW_24) == HEAD ? (int) head & Packet.LOW_24 : -1;
    }

    public static int firstPsn(MemorySegment buffer, long offset) {
        return buffer.get(Packet.INT, offset + Long.BYTES) & Packet.LOW_24;
    }

    /** Returns the length of a message, or -1 if the row has no whole one there. */
    public static int lengthAt(MemorySegment buffer, long message, long end) {
        long room = end - message - PREFIX_BYTES;
        int length = room < 0 ? -1 : buffer.get(JAVA_INT_UNALIGNED, message);
        return length < 0 || length > room ? -1 : length;
    }
}
