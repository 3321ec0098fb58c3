package io.hotverbs.transport;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.RoutingHeader;
import io.hotverbs.wire.Service;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** A UD queue pair. Each message is one packet, with its own destination. */
final class UnreliableDatagram extends UnreliableQp {
    /** The multicast groups that it is in. */
    Set<Gid> groups = Set.of();

    UnreliableDatagram(Transport transport, QpParts parts) {
        super(transport, Service.UD, parts);
    }

    @Override
    CompletionStatus check() {
        if (transport.host.route(request.addressHandle) == null) {
            return CompletionStatus.LOC_QP_OP_ERR;
        }
        return request.length() > settings.mtu() ? CompletionStatus.LOC_LEN_ERR : CompletionStatus.SUCCESS;
    }

    @Override
    Route address(Packet packet) {
        packet.destination = request.destinationQueuePair;
        packet.source = number;
        packet.queueKey = request.queueKey < 0 ? settings.queueKey() : request.queueKey;
        return requireNonNull(transport.host.route(request.addressHandle));
    }

    @Override
    void startReceiving(int firstPsn) {}

    @Override
    void receive(Gid source, Packet packet, MemorySegment buffer, long payload) {
        int token = packet.queueKey == settings.queueKey() && packet.payloadLength <= settings.mtu()
                ? queues.takeReceive()
                : WorkQueues.NO_RECEIVE;
        if (token == WorkQueues.NO_RECEIVE) {
            count(Counter.PACKETS_DROPPED);
            return;
        }
        BufferList buffers = transport.scratch.receiveBuffers;
        queues.readReceive(token, buffers);
        long length = (long) RoutingHeader.BYTES + packet.payloadLength;
        CompletionStatus status = length > buffers.totalLength()
                ? CompletionStatus.LOC_LEN_ERR
                : place(source, packet, buffer, payload, buffers);
        queues.completeReceive(
                token,
                status,
                CompletionOpcode.RECEIVE,
                length,
                InboundMessage.completionFlags(packet) | CompletionEntry.WITH_ROUTING_HEADER,
                InboundMessage.immediateOf(packet),
                packet.source);
        // Anyone can send a datagram that is too long, so that alone does not stop the QP.
        if (status == CompletionStatus.LOC_PROT_ERR) {
            fail(CompletionStatus.WR_FLUSH_ERR);
        }
    }

    private CompletionStatus place(Gid source, Packet packet, MemorySegment buffer, long payload, BufferList buffers) {
        MemorySegment header = transport.scratch.bytes;
        Gid destination = transport.addressee();
        if (source.isIpv4() && destination.isIpv4()) {
            RoutingHeader.encodeIpv4(header, 0, packet.length(), (int) source.low(), (int) destination.low());
        } else {
            RoutingHeader.encode(
                    header, 0, packet.length(), source.high(), source.low(), destination.high(), destination.low());
        }
        return dma.deliver(buffers, 0, header, 0, RoutingHeader.BYTES)
                        && dma.deliver(buffers, RoutingHeader.BYTES, buffer, payload, packet.payloadLength)
                ? CompletionStatus.SUCCESS
                : CompletionStatus.LOC_PROT_ERR;
    }

    @Override
    void abortMessage() {}
}
