package io.hotverbs.transport;

import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PlainSend;
import io.hotverbs.wire.SendRow;
import java.lang.foreign.MemorySegment;

/**
 * Sends many packets in one step, on a lossless link and while nothing is being resent. Several short SENDs go as one
 * {@link SendRow}, and the middle of a long message as one burst. The {@link Requester} sends all else, and reports errors.
 */
final class SendFastPath {
    /** The longest short SEND. It fits the smallest MTU, and above it the copy costs more than the fast path saves. */
    static final int SHORT_BYTES = 256;

    private static final int PLAIN_FLAGS = SIGNALED.and(INLINE).bits();

    private final ReliableConnection connection;
    private final Completer completer;
    private final SendWindow window;
    private final WorkQueues queues;
    private final WorkRequest request;

    SendFastPath(ReliableConnection connection, Completer completer) {
        this.connection = connection;
        this.completer = completer;
        this.window = connection.window;
        this.queues = connection.queues;
        this.request = connection.transport.scratch.request;
    }

    /** Returns how many packets have gone, up to {@code limit}. */
    int send(int limit) {
        if (window.nextPsn != window.unsentPsn || completer.isRecovering()) {
            return 0;
        }
        int most = Math.min(limit, window.room());
        int sent = window.hasBegunSending() ? sendBurst(most) : sendShortMessages(most);
        if (sent > 0) {
            completer.expectAnswer(Step.SENT);
        }
        return sent;
    }

    private int sendShortMessages(int limit) {
        int most = Math.min(limit, queues.sendHead() - window.sending);
        Route route = connection.route();
        int sent = most > 1 ? sendRow(route, most) : 0;
        while (sent < most && sendShortMessage(route)) {
            sent++;
        }
        return sent;
    }

    private int sendRow(Route route, int most) {
        int first = window.sending;
        int room = route.burstBytes() - SendRow.sizeOf(SHORT_BYTES);
        int count = 0;
        int bytes = 0;
        for (; count < most && bytes <= room; count++) {
            int length = queues.plainSendLength(first + count);
            if (length <= 0 || length > SHORT_BYTES) {
                break;
            }
            bytes += SendRow.sizeOf(length);
        }
        long at = count < 2 ? Route.FULL : route.claim(SendRow.HEADER_BYTES + bytes, SendRow.HEADER_BYTES);
        int payload = at == Route.FULL ? 0 : fillRow(route.buffer(), at, first, count);
        if (payload == 0) {
            return 0;
        }
        connection.commit(route, payload);
        connection.count(Counter.PACKETS_SENT, count - 1);
        window.onShortMessagesSent(count);
        return count;
    }

    /** Returns the bytes of all the messages, or 0 if one may not be read. */
    private int fillRow(MemorySegment buffer, long at, int first, int count) {
        long message =
                SendRow.encode(buffer, at, connection.settings.peerNumber(), connection.psnToWire(window.nextPsn));
        int payload = 0;
        for (int i = 0; i < count; i++) {
            int length = queues.plainSendLength(first + i);
            SendRow.setLength(buffer, message, length);
            if (!queues.readPlainSend(first + i, connection.dma, buffer, message + SendRow.PREFIX_BYTES)) {
                return 0;
            }
            message += SendRow.sizeOf(length);
            payload += length;
        }
        return payload;
    }

    private boolean sendShortMessage(Route route) {
        queues.readSend(window.sending, request);
        if (request.opcode != Opcode.SEND || (request.flags & ~PLAIN_FLAGS) != 0 || request.length() > SHORT_BYTES) {
            return false;
        }
        int length = (int) request.length();
        long at = route.claim(PlainSend.length(length), PlainSend.HEADER_BYTES);
        if (at == Route.FULL) {
            return false;
        }
        MemorySegment buffer = route.buffer();
        long payload = PlainSend.encode(
                buffer,
                at,
                connection.settings.peerNumber(),
                connection.psnToWire(window.nextPsn),
                request.has(SIGNALED) || window.isHalfFull(),
                length);
        if (!RequestPackets.fill(connection, request, 0, buffer, payload, length)) {
            return false;
        }
        connection.commit(route, length);
        window.onShortMessagesSent(1);
        return true;
    }

    private int sendBurst(int limit) {
        queues.readSend(window.sending, request);
        int mtu = connection.settings.mtu();
        Route route = connection.route();
        long done = window.nextPsn - window.sendingFirstPsn;
        long middleLeft = connection.settings.packets(request.length()) - 1 - done;
        int packets = (int) Math.min(middleLeft, Math.min(limit, route.burstBytes() / mtu));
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
