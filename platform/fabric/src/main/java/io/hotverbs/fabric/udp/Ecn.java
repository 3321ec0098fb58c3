package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Headers;
import java.lang.foreign.MemorySegment;

/** Shows a driver that a switch has marked a packet's IP header, in the way of InfiniBand: by the packet's FECN bit. */
record Ecn(PacketHandler driver) implements PacketHandler {
    /** The low bits of a traffic class. If both are set, congestion has been experienced. */
    static final int BITS = 3;

    static final int CAPABLE = 2;

    static boolean isMarked(int trafficClass) {
        return (trafficClass & BITS) == BITS;
    }

    @Override
    public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
        if (length >= Headers.BTH_BYTES) {
            Headers.writeHead(buffer, offset, Headers.readHead(buffer, offset) | Headers.FECN);
        }
        driver.onPacket(source, buffer, offset, length);
    }

    @Override
    public void onRouteLost(Route route) {
        driver.onRouteLost(route);
    }
}
