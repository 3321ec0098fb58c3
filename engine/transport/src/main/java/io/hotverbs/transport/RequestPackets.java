package io.hotverbs.transport;

import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SOLICITED;

import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import java.lang.foreign.MemorySegment;

/** Turns a packet's worth of a request into a packet, for every service. */
final class RequestPackets {
    private RequestPackets() {}

    /** Fills in the shared outbound packet as number {@code index} of a request. */
    static Packet describe(Qp qp, WorkRequest request, long psn, long index, boolean last) {
        long offset = index * qp.settings.mtu();
        Packet packet = qp.newPacket(Segmentation.request(request.opcode, index == 0, last), psn);
        packet.solicited = last && request.has(SOLICITED) && packet.type.needsReceive();
        packet.address = request.remoteAddress + offset;
        packet.remoteKey = request.remoteKey;
        packet.messageLength = request.length() - offset;
        packet.swapOrAdd = request.swapOrAdd;
        packet.compare = request.compare;
        packet.immediate = request.immediate;
        packet.payloadLength = request.opcode.fetches() ? 0 : qp.settings.payload(request.length(), offset);
        return packet;
    }

    /** The peer must not see the start of a request that cannot finish. A lone packet is checked as it is filled. */
    static boolean mayStart(Qp qp, WorkRequest request, long packets) {
        boolean fetches = request.opcode.fetches();
        return (packets == 1 && !fetches) || request.has(INLINE) || qp.dma.allows(request.buffers, fetches);
    }

    /** Sends a packet that {@link #describe} gave, or returns {@link Step#IDLE} if its payload may not be read. */
    static Step send(Qp qp, Route route, Packet packet, WorkRequest request, long index) {
        long payload = qp.begin(route, packet);
        if (payload == Route.FULL) {
            return Step.BLOCKED;
        }
        return fill(qp, request, index * qp.settings.mtu(), route.buffer(), payload, packet.payloadLength)
                ? qp.commit(route, packet.payloadLength)
                : Step.IDLE;
    }

    /** Copies a request's bytes from {@code offset} on into a packet, or returns false if they may not be read. */
    static boolean fill(Qp qp, WorkRequest request, long offset, MemorySegment packet, long at, int length) {
        if (request.has(INLINE)) {
            MemorySegment.copy(request.inlineData, request.inlineOffset + offset, packet, at, length);
            return true;
        }
        return qp.dma.gather(request.buffers, offset, packet, at, length);
    }
}
