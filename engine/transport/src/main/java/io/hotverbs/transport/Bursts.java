package io.hotverbs.transport;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Service;
import java.lang.foreign.MemorySegment;

/** Packets that stand for several middle packets of a long message, which only lanes carry. */
final class Bursts {
    /**
     * The opcode of a burst of READ responses, from the range that InfiniBand leaves to manufacturers. If the requester has been swapped
     * to release 0.1.0 since it asked, it drops this and asks again. It would take an overlong response for an error.
     */
    static final int READ_RESPONSES = 0xc1;

    private Bursts() {}

    /**
     * Returns whether a READ that is about to go may ask for bursts. It does so by the solicited bit, which has no other meaning in a
     * READ.
     */
    static boolean suitRead(ReliableConnection connection) {
        return connection.transport.takesBursts
                && connection.isSendingAhead()
                && connection.isLossless()
                && connection.route().burstBytes() > 0;
    }

    /** Sends up to {@code middleLeft} middle packets of a READ's response as one burst, and returns how many. */
    static int sendReadResponses(ReliableConnection connection, long psn, int key, long address, long middleLeft) {
        Route route = connection.route();
        int packets = (int) Math.min(middleLeft, route.burstBytes() / connection.settings.mtu());
        int length = packets * connection.settings.mtu();
        long at = packets < 2 ? Route.FULL : route.claim(Headers.BTH_BYTES + length, Headers.BTH_BYTES);
        if (at == Route.FULL
                || !connection.dma.readForPeer(key, address, route.buffer(), at + Headers.BTH_BYTES, length)) {
            return 0;
        }
        long head = Headers.head(READ_RESPONSES, false, length, connection.settings.peerNumber());
        Headers.writeBth(route.buffer(), at, head, connection.psnToWire(psn), false);
        connection.commit(route, length);
        connection.count(Counter.PACKETS_SENT, packets - 1);
        return packets;
    }

    /** Delivers a burst of READ responses as one long middle packet. */
    static void deliverReadResponses(
            ReliableConnection connection, Gid source, MemorySegment buffer, long at, int length) {
        Packet packet = connection.transport.inbound();
        packet.setKind(Service.RC, PacketType.READ_RESPONSE_MIDDLE);
        packet.psn = Headers.psn(Headers.readSequence(buffer, at));
        packet.payloadLength = length - Headers.BTH_BYTES;
        connection.onPacket(source, packet, buffer, at + Headers.BTH_BYTES);
    }

    /** Returns whether a packet that is not the first or last of its message has the size of a burst. */
    static boolean isBurst(Qp qp, Packet packet) {
        int mtu = qp.settings.mtu();
        return packet.payloadLength > mtu
                && qp.transport.takesBursts
                && !packet.type.isFirst()
                && !packet.type.isLast()
                && packet.payloadLength % mtu == 0;
    }

    /** Sends up to {@code limit} middle packets of the request that is under way as one burst, and returns how many. */
    static int sendMiddle(ReliableConnection connection, WorkRequest request, int limit) {
        SendWindow window = connection.window;
        int mtu = connection.settings.mtu();
        Route route = connection.route();
        long done = window.nextPsn - window.sendingFirstPsn;
        long middleLeft = connection.settings.packets(request.length()) - 1 - done;
        int packets = (int) Math.min(Math.min(middleLeft, window.room()), Math.min(limit, route.burstBytes() / mtu));
        if (packets < 2 || request.opcode.fetches()) {
            return 0;
        }
        Packet burst = RequestPackets.describe(connection, request, window.nextPsn, done, false);
        burst.payloadLength = packets * mtu;
        burst.ackRequested = Requester.asksInMidMessage(done, packets);
        if (RequestPackets.send(connection, route, burst, request, done) != Step.SENT) {
            return 0;
        }
        connection.count(Counter.PACKETS_SENT, packets - 1);
        window.unsentPsn = window.nextPsn += packets;
        return packets;
    }
}
