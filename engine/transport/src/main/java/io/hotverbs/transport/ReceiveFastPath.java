package io.hotverbs.transport;

import io.hotverbs.verbs.Gid;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.PlainSend;
import io.hotverbs.wire.SendRow;
import io.hotverbs.wire.Service;
import java.lang.foreign.MemorySegment;

/** Takes short SENDs without decoding them into {@link Packet}s, if they come in order and a receive is posted for them. */
final class ReceiveFastPath {
    private final ReliableConnection connection;
    private final ResponseQueue responses;
    private final InboundMessage message;

    ReceiveFastPath(ReliableConnection connection, ResponseQueue responses, InboundMessage message) {
        this.connection = connection;
        this.responses = responses;
        this.message = message;
    }

    /** Takes a {@link PlainSend}. If it returns false, nothing has happened. */
    boolean takeSend(Gid source, int sequence, MemorySegment buffer, long payload, int length) {
        if (!expects(source, PlainSend.psn(sequence)) || !place(buffer, payload, length)) {
            return false;
        }
        connection.countReceived(1, length);
        responses.onSendsAccepted(1, PlainSend.requestsAck(sequence));
        return true;
    }

    /** Takes a {@link SendRow}, whose messages lie from {@code at} to {@code end}. */
    void takeRow(Gid source, int firstPsn, MemorySegment buffer, long at, long end) {
        int taken = 0;
        int bytes = 0;
        int length = expects(source, firstPsn) ? SendRow.lengthAt(buffer, at, end) : -1;
        for (;
                length > 0 && place(buffer, at + SendRow.PREFIX_BYTES, length);
                length = SendRow.lengthAt(buffer, at, end)) {
            at += SendRow.sizeOf(length);
            bytes += length;
            taken++;
        }
        if (taken > 0) {
            connection.countReceived(taken, bytes);
            responses.onSendsAccepted(taken, true);
        }
        if (at < end) {
            passOn(source, firstPsn + taken, buffer, at, end);
        }
    }

    /** Hands the rest of a row to the {@link Responder}, as the packets that it stands for. */
    private void passOn(Gid source, long psn, MemorySegment buffer, long at, long end) {
        Packet packet = connection.transport.inbound();
        for (int length; (length = SendRow.lengthAt(buffer, at, end)) >= 0; at += SendRow.sizeOf(length)) {
            packet.service = Service.RC;
            packet.type = PacketType.SEND_ONLY;
            packet.psn = connection.psnToWire(psn++);
            packet.ackRequested = true;
            packet.solicited = false;
            packet.immediate = 0;
            packet.payloadLength = length;
            connection.onPacket(source, packet, buffer, at + SendRow.PREFIX_BYTES);
        }
    }

    private boolean expects(Gid source, int psn) {
        return connection.isReadyFor(source)
                && psn == connection.psnToWire(responses.expectedPsn())
                && message.holdsNothing();
    }

    private boolean place(MemorySegment buffer, long payload, int length) {
        return length <= connection.settings.mtu()
                && connection.queues.receiveWhole(connection.dma, buffer, payload, length);
    }
}
