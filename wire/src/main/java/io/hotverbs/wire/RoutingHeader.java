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
}
