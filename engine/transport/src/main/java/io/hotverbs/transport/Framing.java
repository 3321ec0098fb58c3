package io.hotverbs.transport;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Packet;
import java.lang.foreign.MemorySegment;

/** What a network has around the transport's headers and payload. */
public interface Framing {

    /** Nothing: a packet starts with its base transport header. */
    Framing NONE = new Framing() {
        @Override
        public long begin(Route route, Qp sender, Packet packet) {
            long at = route.claim(packet.length(), packet.headerBytes());
            return at == Route.FULL ? at : packet.encode(route.buffer(), at);
        }

        @Override
        public void open(Gid source, MemorySegment buffer, long offset, int length, Transport transport) {
            Packet packet = transport.inbound();
            if (packet.decode(buffer, offset, length)) {
                transport.deliver(source, buffer, offset + packet.headerBytes());
            } else {
                transport.countDropped();
            }
        }
    };

    /** Claims room and writes all but the payload. Returns the offset of that, or {@link Route#FULL}. */
    long begin(Route route, Qp sender, Packet packet);

    /** Takes what has arrived. If it is the transport's, this decodes it into {@link Transport#inbound} and delivers it. */
    void open(Gid source, MemorySegment buffer, long offset, int length, Transport transport);

    /** Learns that no more packets come in this round. */
    default void onRoundEnd() {}
}
