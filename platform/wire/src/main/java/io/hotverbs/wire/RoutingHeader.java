package io.hotverbs.wire;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The global routing header (GRH), which a received datagram starts with. It has the layout of an IPv6 header. */
public final class RoutingHeader {
    public static final int BYTES = 40;

    private static final ValueLayout.OfLong LONG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final long VERSION = 6L << 60;
    private static final long NEXT_HEADER_IS_BTH = 0x1b << 8;
    private static final long HOP_LIMIT = 64;
    private static final int ICRC_BYTES = 4;
    private static final int IP_AND_UDP_BYTES = 28;
    private static final long IPV4_WITHOUT_OPTIONS = 0x4500_0000;
    private static final long UDP_UNFRAGMENTED = 0x0000_4000_4011_0000L;

    private RoutingHeader() {}

    /** Writes the header for a packet of {@code length} bytes between two addresses, each given in halves. */
    public static void encode(
            MemorySegment buffer,
            long at,
            int length,
            long sourceHigh,
            long sourceLow,
            long destinationHigh,
            long destinationLow) {
        buffer.set(LONG, at, VERSION | ((long) (length + ICRC_BYTES) << 16) | NEXT_HEADER_IS_BTH | HOP_LIMIT);
        buffer.set(LONG, at + 8, sourceHigh);
        buffer.set(LONG, at + 16, sourceLow);
        buffer.set(LONG, at + 24, destinationHigh);
        buffer.set(LONG, at + 32, destinationLow);
    }

    /** Writes what a RoCEv2 card leaves for a packet between IPv4 addresses: their header, in the second half. */
    public static void encodeIpv4(MemorySegment buffer, long at, int length, int source, int destination) {
        long start = IPV4_WITHOUT_OPTIONS | (IP_AND_UDP_BYTES + length + ICRC_BYTES);
        long addresses = ((long) source << Integer.SIZE) | Integer.toUnsignedLong(destination);
        long sum = (start
                        + (UDP_UNFRAGMENTED >>> Integer.SIZE)
                        + (UDP_UNFRAGMENTED & 0xffff_ffffL)
                        + Integer.toUnsignedLong(source)
                        + Integer.toUnsignedLong(destination))
                % 0xffff;
        buffer.set(LONG, at, 0);
        buffer.set(LONG, at + 8, 0);
        buffer.set(LONG, at + 16, start);
        buffer.set(LONG, at + 24, UDP_UNFRAGMENTED | ((0xffff - sum) % 0xffff));
        buffer.set(LONG, at + 32, addresses);
    }
}
