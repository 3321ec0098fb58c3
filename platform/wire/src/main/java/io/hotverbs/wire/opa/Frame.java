package io.hotverbs.wire.opa;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hotverbs.wire.RoutingHeader;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * What Omni-Path puts around a packet, as reusable plain data: the local routing header in its 9B or 16B form, perhaps
 * a global one, the padding and the ICRC. The links do not spoil bits, so the ICRC is left 0. That lets the last byte
 * tell the two forms apart, which a real link does outside the packet.
 */
public final class Frame {

    /** From here on a unicast LID needs the 16B form. In the 9B form, these are the multicast LIDs. */
    public static final int FIRST_WIDE_LID = 0xc000;

    private static final ValueLayout.OfLong BIG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfLong LITTLE = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int NARROW_BYTES = 8;
    private static final int WIDE_BYTES = 16;
    private static final int BTH_BYTES = 12;
    private static final int ICRC_BYTES = 4;
    private static final int TAIL = 0x40;
    private static final int NARROW_BTH_NEXT = 2;
    private static final int NARROW_GRH_NEXT = 3;
    private static final int WIDE_BTH_NEXT = 0x09;
    private static final int WIDE_GRH_NEXT = 0x0a;
    private static final long WIDE_TYPE = 2;
    private static final long DEFAULT_PARTITION = 0xffff;
    private static final int LOW_20 = 0xf_ffff;

    /** Whether this is the 16B form. */
    public boolean wide;

    /** Whether a global routing header follows the local one. The caller writes that. */
    public boolean global;

    public int sourceLid;
    public int destinationLid;

    /** The model's ports map each service level to the service channel of the same number. */
    public int serviceLevel;

    /** The size of the transport headers and the payload, without padding. */
    public int contentBytes;

    public Frame() {}

    /** Returns where the global routing header starts, if there is one. */
    public int localBytes() {
        return wide ? WIDE_BYTES : NARROW_BYTES;
    }

    /** Returns where the base transport header starts. */
    public int headerBytes() {
        return localBytes() + (global ? RoutingHeader.BYTES : 0);
    }

    public int length() {
        return headerBytes() + contentBytes + padding() + trailerBytes();
    }

    private int trailerBytes() {
        return ICRC_BYTES + (wide ? 1 : 0);
    }

    public int padding() {
        return -(contentBytes + trailerBytes()) & (wide ? 7 : 3);
    }

    /** Completes a packet whose transport headers are in place, and whose payload may be. */
    public void encode(MemorySegment buffer, long at) {
        long end = at + length();
        if (wide) {
            long first = (long) (length() / 8) << 20 | (sourceLid & LOW_20);
            long second = WIDE_TYPE << 29 | (long) serviceLevel << 20 | (destinationLid & LOW_20);
            buffer.set(LITTLE, at, second << 32 | first);
            buffer.set(
                    LITTLE,
                    at + 8,
                    DEFAULT_PARTITION << 16
                            | (long) (destinationLid >>> 20) << 12
                            | (long) (sourceLid >>> 20) << 8
                            | (global ? WIDE_GRH_NEXT : WIDE_BTH_NEXT));
            for (long zero = end - trailerBytes() - padding(); zero < end - 1; zero++) {
                buffer.set(JAVA_BYTE, zero, (byte) 0);
            }
            buffer.set(JAVA_BYTE, end - 1, (byte) TAIL);
            long flags = at + headerBytes() + 1;
            buffer.set(JAVA_BYTE, flags, (byte) ((buffer.get(JAVA_BYTE, flags) & 0x8f) | padding() << 4));
        } else {
            long first =
                    (long) serviceLevel << 12 | (long) serviceLevel << 4 | (global ? NARROW_GRH_NEXT : NARROW_BTH_NEXT);
            buffer.set(BIG, at, first << 48 | (long) destinationLid << 32 | (long) (length() / 4) << 16 | sourceLid);
            buffer.set(JAVA_INT_UNALIGNED, end - ICRC_BYTES, 0);
        }
    }

    /** Returns false, with the fields undefined, if the bytes are no well-formed frame. */
    public boolean decode(MemorySegment buffer, long at, int length) {
        if (length < NARROW_BYTES + BTH_BYTES + ICRC_BYTES) {
            return false;
        }
        wide = buffer.get(JAVA_BYTE, at + length - 1) == TAIL;
        boolean sound = wide ? decodeWide(buffer, at, length) : decodeNarrow(buffer, at, length);
        if (!sound || length < headerBytes() + BTH_BYTES) {
            return false;
        }
        int padding = (buffer.get(JAVA_BYTE, at + headerBytes() + 1) >> 4) & (wide ? 7 : 3);
        contentBytes = length - headerBytes() - padding - trailerBytes();
        return contentBytes >= BTH_BYTES;
    }

    private boolean decodeNarrow(MemorySegment buffer, long at, int length) {
        long header = buffer.get(BIG, at);
        int first = (int) (header >>> 48);
        global = (first & 3) == NARROW_GRH_NEXT;
        serviceLevel = (first >>> 4) & 0xf;
        destinationLid = (int) (header >>> 32) & 0xffff;
        sourceLid = (int) header & 0xffff;
        return (first & 0xf02) == NARROW_BTH_NEXT && ((header >>> 16) & 0xffff) * 4 == length;
    }

    private boolean decodeWide(MemorySegment buffer, long at, int length) {
        long header = buffer.get(LITTLE, at);
        int second = (int) (header >>> 32);
        int third = (int) buffer.get(LITTLE, at + 8);
        global = (third & 0xff) == WIDE_GRH_NEXT;
        serviceLevel = (second >>> 20) & 0xf;
        sourceLid = ((int) header & LOW_20) | ((third >>> 8) & 0xf) << 20;
        destinationLid = (second & LOW_20) | ((third >>> 12) & 0xf) << 20;
        return second >>> 29 == WIDE_TYPE
                && (global || (third & 0xff) == WIDE_BTH_NEXT)
                && ((header >>> 20) & 0x7ff) * 8 == length;
    }
}
