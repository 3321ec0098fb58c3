package io.hotverbs.wire;

import java.lang.foreign.MemorySegment;

/**
 * The commonest packet, read and written without a {@link Packet}: a whole RC SEND that has nothing but its base
 * transport header. The <em>head</em> is the first two words of that, and the <em>sequence</em> the third.
 */
public final class PlainSend {
    public static final int HEADER_BYTES = Packet.BTH_BYTES;

    private static final long HEAD = (long) ((PacketType.SEND_ONLY.opcode() << 24) | Packet.DEFAULT_PARTITION) << 32;
    private static final int PAD_SHIFT = Packet.PAD_SHIFT + 32;
    private static final long VARIABLE_BITS = (3L << PAD_SHIFT) | Packet.LOW_24;

    private PlainSend() {}

    public static int length(int payloadLength) {
        return HEADER_BYTES + ((payloadLength + 3) & -4);
    }

    /** As {@link Packet#encode}. */
    public static long encode(
            MemorySegment buffer, long offset, int destination, int psn, boolean ackRequested, int payloadLength) {
        long padding = -payloadLength & 3;
        buffer.set(Packet.LONG, offset, HEAD | (padding << PAD_SHIFT) | destination);
        buffer.set(Packet.INT, offset + Long.BYTES, (ackRequested ? Packet.ACK_REQUEST_BIT : 0) | psn);
        if (padding != 0) {
            buffer.set(Packet.INT, offset + length(payloadLength) - Integer.BYTES, 0);
        }
        return offset + HEADER_BYTES;
    }

    /** Returns the head of a packet, or 0 if that is anything else or has no payload. */
    public static long headOf(MemorySegment buffer, long offset, int length) {
        long head = length > HEADER_BYTES && (length & 3) == 0 ? buffer.get(Packet.LONG, offset) : 0;
        return (head & ~VARIABLE_BITS) == HEAD ? head : 0;
    }

    public static int destination(long head) {
        return (int) head & Packet.LOW_24;
    }

    public static int payloadLength(long head, int length) {
        return length - HEADER_BYTES - ((int) (head >>> PAD_SHIFT) & 3);
    }

    public static int sequenceOf(MemorySegment buffer, long offset) {
        return buffer.get(Packet.INT, offset + Long.BYTES);
    }

    public static int psn(int sequence) {
        return sequence & ~Packet.ACK_REQUEST_BIT;
    }

    public static boolean requestsAck(int sequence) {
        return (sequence & Packet.ACK_REQUEST_BIT) != 0;
    }
}
