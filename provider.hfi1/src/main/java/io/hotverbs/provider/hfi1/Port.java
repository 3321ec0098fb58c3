package io.hotverbs.provider.hfi1;

import static java.util.Objects.requireNonNull;

import io.hotverbs.provider.hfi1.adapter.Adapter;
import io.hotverbs.provider.hfi1.adapter.HeaderQueue;
import io.hotverbs.transport.Framing;
import io.hotverbs.transport.Qp;
import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.Transport;
import io.hotverbs.transport.tid.TidExtension;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.NumberTable;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.RoutingHeader;
import io.hotverbs.wire.opa.Frame;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;

/** The card's one port. It frames what leaves, and sorts what arrives into eager packets and expected ones. */
final class Port implements Framing {

    final Card card;
    final Host host;
    final Adapter adapter;
    final boolean hasOpfn;
    final boolean hasTidRdma;

    /** The QPs that take TID packets. */
    final NumberTable<Hfi1Qp> extendedQps = new NumberTable<>();

    final HeaderQueue headers = new HeaderQueue((header, arrival) ->
            requireNonNull(extendedQps.get(header.verbsQueuePair)).onHeader(header, arrival));

    private final Gid address;
    private final Frame outbound = new Frame();
    private final Frame inbound = new Frame();
    private final TidPacket tidPacket = new TidPacket();

    Port(Card card, Host host) {
        this.card = card;
        this.host = host;
        this.hasOpfn = card.identity().flags().contains("opfn");
        this.hasTidRdma = card.identity().flags().contains("tid-rdma");
        this.address = card.link().address();
        this.adapter = new Adapter(card.options(), host.cardMemory());
    }

    /** Returns whether TID packets, which have only the plain 9B form, can go to a port. */
    boolean carriesTidTo(Gid peer) {
        Lids.address(outbound, address, peer);
        return !outbound.wide && !outbound.global && !peer.equals(address);
    }

    @Override
    public long begin(Route route, Qp sender, Packet packet) {
        packet.speaksOpfn = sender instanceof ReliableConnection connection
                && connection.extension() instanceof TidExtension tid
                && tid.speaksOpfn();
        long at = claim(route, sender.settings().serviceLevel(), packet.headerBytes(), packet.payloadLength);
        return at == Route.FULL ? at : seal(route, at, packet.encode(route.buffer(), at + outbound.headerBytes()));
    }

    long begin(Route route, int serviceLevel, TidPacket packet) {
        long at = claim(route, serviceLevel, TidPacket.HEADER_BYTES, packet.payloadLength);
        return at == Route.FULL ? at : seal(route, at, packet.encode(route.buffer(), at + outbound.headerBytes()));
    }

    private long claim(Route route, int serviceLevel, int headerBytes, int payloadBytes) {
        Lids.address(outbound, address, route.destination());
        outbound.serviceLevel = serviceLevel;
        outbound.contentBytes = headerBytes + payloadBytes;
        return route.claim(outbound.length(), outbound.headerBytes() + headerBytes);
    }

    private long seal(Route route, long at, long payload) {
        outbound.encode(route.buffer(), at);
        if (outbound.global) {
            Gid to = route.destination();
            RoutingHeader.encode(
                    route.buffer(),
                    at + outbound.localBytes(),
                    outbound.contentBytes + outbound.padding(),
                    address.high(),
                    address.low(),
                    to.high(),
                    to.low());
        }
        return payload;
    }

    @Override
    public void open(Gid source, MemorySegment buffer, long offset, int length, Transport transport) {
        boolean taken = inbound.decode(buffer, offset, length) && Lids.isFor(inbound, address);
        if (taken) {
            long start = offset + inbound.headerBytes();
            taken = TidPacket.startsAt(buffer, start)
                    ? openKdeth(source, buffer, start)
                    : openEager(source, buffer, start, transport);
        }
        if (!taken) {
            transport.countDropped();
        }
    }

    /** This stands for the timer after which the adapter interrupts for the headers that have gathered. */
    @Override
    public void onRoundEnd() {
        headers.interrupt();
    }

    private boolean openEager(Gid source, MemorySegment buffer, long start, Transport transport) {
        headers.interrupt();
        Packet packet = transport.inbound();
        if (!packet.decodeUnpadded(buffer, start, inbound.contentBytes)
                || !adapter.fillEagerBuffer(buffer, start + packet.headerBytes(), packet.payloadLength)) {
            return false;
        }
        host.counters()[Counter.BYTES_COPIED.index()] += packet.payloadLength;
        transport.deliver(source, adapter.eagerBuffer(), 0);
        return true;
    }

    private boolean openKdeth(Gid source, MemorySegment buffer, long start) {
        boolean sound = !inbound.wide && !inbound.global && tidPacket.decode(buffer, start, inbound.contentBytes);
        if (sound && !tidPacket.opcode.isData()) {
            headers.interrupt();
        }
        Hfi1Qp qp = sound ? extendedQps.get(tidPacket.verbsQueuePair) : null;
        return qp != null && qp.onKdeth(source, tidPacket, buffer, start + TidPacket.HEADER_BYTES);
    }
}
