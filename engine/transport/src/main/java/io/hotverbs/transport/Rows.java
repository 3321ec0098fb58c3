package io.hotverbs.transport;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.SendRow;
import io.hotverbs.wire.Service;
import java.lang.foreign.MemorySegment;

/** Sends and receives {@link SendRow}s, which save a batch of short SENDs the headers and checks of all but one. */
final class Rows {
    private static final int HARMLESS_FLAGS =
            SendFlags.SIGNALED.and(SendFlags.INLINE).bits();

    private Rows() {}

    /** Sends as many of the requests as make a row, on a connection that is sending ahead, and returns how many. */
    static int send(ReliableConnection connection, WorkRequest[] requests, int from, int to) {
        Route route = connection.route();
        int last = Math.min(to, from + connection.window.room());
        int room = route.burstBytes();
        int end = from;
        int bytes = 0;
        while (end < last && belongsInRow(requests[end]) && bytes + sizeOf(requests[end]) <= room) {
            bytes += sizeOf(requests[end++]);
        }
        long row = end - from < 2 ? Route.FULL : route.claim(Headers.BTH_BYTES + bytes, Headers.BTH_BYTES);
        if (row == Route.FULL) {
            return 0;
        }
        MemorySegment buffer = route.buffer();
        long head = Headers.head(SendRow.OPCODE, false, 0, connection.settings.peerNumber());
        Headers.writeBth(buffer, row, head, connection.psnToWire(connection.window.nextPsn), false);
        long at = row + Headers.BTH_BYTES;
        int payload = 0;
        for (int i = from; i < end; i++) {
            int length = (int) requests[i].length();
            SendRow.setLength(buffer, at, length);
            if (!RequestPackets.fill(connection, requests[i], 0, buffer, at + SendRow.PREFIX_BYTES, length)) {
                return 0;
            }
            at += SendRow.sizeOf(length);
            payload += length;
        }
        connection.commit(route, payload);
        connection.count(Counter.PACKETS_SENT, end - from - 1);
        return end - from;
    }

    private static boolean belongsInRow(WorkRequest request) {
        return request.opcode == Opcode.SEND
                && (request.flags & ~HARMLESS_FLAGS) == 0
                && request.length() > 0
                && request.length() <= ShortPath.MAX_BYTES;
    }

    private static int sizeOf(WorkRequest request) {
        return SendRow.sizeOf((int) request.length());
    }

    /** Places the SENDs of a row by the short path, as far as that goes, and hands the rest to the {@link Responder}. */
    static void receive(ReliableConnection connection, Gid source, MemorySegment buffer, long row, int rowBytes) {
        ShortPath shortPath = connection.shortPath;
        int psn = Headers.psn(Headers.readSequence(buffer, row));
        long at = row + Headers.BTH_BYTES;
        long end = row + rowBytes;
        int placed = 0;
        int bytes = 0;
        int length = shortPath.expects(source, psn) ? SendRow.lengthAt(buffer, at, end) : -1;
        while (length >= 0 && shortPath.placeSend(buffer, at + SendRow.PREFIX_BYTES, length, 0, 0)) {
            placed++;
            bytes += length;
            at += SendRow.sizeOf(length);
            length = SendRow.lengthAt(buffer, at, end);
        }
        if (placed > 0) {
            shortPath.onPlaced(placed, bytes, true);
        }
        passOn(connection, source, psn + placed, buffer, at, end);
    }

    private static void passOn(
            ReliableConnection connection, Gid source, long psn, MemorySegment buffer, long at, long end) {
        Packet packet = connection.transport.inbound();
        for (int length; (length = SendRow.lengthAt(buffer, at, end)) >= 0; at += SendRow.sizeOf(length)) {
            packet.setKind(Service.RC, PacketType.SEND_ONLY);
            packet.psn = connection.psnToWire(psn++);
            packet.ackRequested = true;
            packet.solicited = false;
            packet.payloadLength = length;
            connection.onPacket(source, packet, buffer, at + SendRow.PREFIX_BYTES);
        }
    }
}
