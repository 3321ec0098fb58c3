package io.hotverbs.fabric.cm;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.cm.CmMessage;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** How one card's CM messages cross its network. This class sends them bare, as RoCE does; a subclass adds headers. */
public class CmFraming {
    /** No network adds more to a packet. */
    static final int MAX_ADDED_BYTES = 64;

    private final Packet packet = new Packet();

    /** Returns the largest path MTU to accept from a peer. */
    protected int maxPathMtuBytes(Mtu ofLink) {
        return Math.min(ofLink.bytes(), Mtu.MTU_4096.bytes());
    }

    /** Claims a packet, and returns the offset for the message in it, or {@link Route#FULL}. */
    protected long claim(Gid source, Route route) {
        return route.claim(CmMessage.PACKET_BYTES);
    }

    /** Sends the packet last claimed, once the message has been written at {@code offset}. */
    protected void commit(Route route, long offset) {
        route.commit();
    }

    /** Returns null if the packet is no CM message. */
    protected @Nullable CmMessage decode(MemorySegment buffer, long offset, int length) {
        return CmMessage.decode(packet, buffer, offset, length);
    }
}
