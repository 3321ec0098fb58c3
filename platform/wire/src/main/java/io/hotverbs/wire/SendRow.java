package io.hotverbs.wire;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * One packet that stands for several short SENDs with consecutive PSNs, on a link that carries bursts. It has the base transport header
 * of its first SEND, with another opcode, and then each message behind its length. It always asks for an ACK.
 */
public final class SendRow {
    /** It is from the range that InfiniBand leaves to manufacturers. */
    public static final int OPCODE = 0xc0;

    public static final int PREFIX_BYTES = Integer.BYTES;

    private SendRow() {}

    /** Returns the room that a message takes. */
    public static int sizeOf(int payloadLength) {
        return PREFIX_BYTES + Headers.padded(payloadLength);
    }

    public static void setLength(MemorySegment buffer, long message, int payloadLength) {
        buffer.set(JAVA_INT_UNALIGNED, message, payloadLength);
    }

    /** Returns the length of a message, or -1 if the row has no whole one there. */
    public static int lengthAt(MemorySegment buffer, long message, long end) {
        long room = end - message - PREFIX_BYTES;
        int length = room < 0 ? -1 : buffer.get(JAVA_INT_UNALIGNED, message);
        return length < 0 || length > room ? -1 : length;
    }
}
