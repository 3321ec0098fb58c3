package io.hotverbs.wire.pcap;

import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What comes before IP, by the link type of a capture. */
final class LinkLayer {

    static final int ETHERNET = 1;
    static final char IPV4 = 0x0800;
    static final char IPV6 = 0x86dd;

    private static final char ROCE_V1 = 0x8915;
    private static final int NO_TYPE = -1;
    private static final Set<Integer> VLAN_TAGS = Set.of(0x8100, 0x88a8, 0x9100);
    private static final int TAG_BYTES = 4;

    private record Layout(int bytes, int typeOffset) {}

    private LinkLayer() {}

    private static @Nullable Layout layoutOf(int linkType) {
        return switch (linkType) {
            case ETHERNET -> new Layout(14, 12);
            case 113 -> new Layout(16, 14); // Linux cooked
            case 276 -> new Layout(20, 0); // Linux cooked, version 2
            case 0, 108 -> new Layout(4, NO_TYPE); // BSD loopback
            case 101, 228, 229 -> new Layout(0, NO_TYPE); // Bare IP
            default -> null;
        };
    }

    static boolean isKnown(int linkType) {
        return layoutOf(linkType) != null;
    }

    /** Returns the length of the whole frame if it has no IP packet. */
    static int bytesBeforeIp(int linkType, ByteBuffer frame) {
        return bytesBefore(Set.of((int) IPV4, (int) IPV6), linkType, frame);
    }

    static int bytesBeforeRoceV1(int linkType, ByteBuffer frame) {
        return bytesBefore(Set.of((int) ROCE_V1), linkType, frame);
    }

    private static int bytesBefore(Set<Integer> types, int linkType, ByteBuffer frame) {
        Layout layout = layoutOf(linkType);
        if (layout == null || frame.limit() < layout.bytes) {
            return frame.limit();
        }
        int type = layout.typeOffset == NO_TYPE ? IPV4 : frame.getChar(layout.typeOffset);
        int bytes = layout.bytes;
        for (; VLAN_TAGS.contains(type) && bytes + TAG_BYTES <= frame.limit(); bytes += TAG_BYTES) {
            type = frame.getChar(bytes + 2);
        }
        return types.contains(type) ? bytes : frame.limit();
    }
}
