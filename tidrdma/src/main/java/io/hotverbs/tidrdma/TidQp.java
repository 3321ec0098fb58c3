package io.hotverbs.tidrdma;

import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.Responder;
import io.hotverbs.transport.SendControl;
import io.hotverbs.transport.Step;
import io.hotverbs.transport.tid.TidPort;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.opa.TidList;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;

/** What the TID RDMA roles of one QP share: its RC connection, the adapter's port, and the building and sending of packets. */
final class TidQp {
    /** Data packets leave in short trains, which share the work of choosing what to send. */
    static final int PACKETS_PER_TRAIN = 8;

    final ReliableConnection connection;
    final SendControl sends;
    final Responder receives;
    final TidPort port;
    final TidDevice device;
    final Negotiation negotiation;

    TidQp(ReliableConnection connection, TidPort port, TidDevice device) {
        this.connection = connection;
        this.sends = connection.sendControl();
        this.receives = connection.responder();
        this.port = port;
        this.device = device;
        this.negotiation = new Negotiation(connection, sends, port);
    }

    int mtu() {
        return connection.settings().mtu();
    }

    int packetsIn(int bytes) {
        return Math.ceilDiv(bytes, mtu());
    }

    /** Returns a request of the send queue in the shared decoded form. */
    WorkRequest request(int index) {
        sends.read(index, device.request);
        return device.request;
    }

    /** Returns the shared outbound packet, addressed to the peer's context, with no payload. */
    TidPacket newControl(TidOpcode opcode, int psn) {
        Parameters peer = negotiation.peer();
        TidPacket packet = device.outbound;
        packet.opcode = opcode;
        packet.destination = TidPacket.destinationOf(peer.prefix(), 0, peer.context());
        packet.psn = psn;
        packet.ackRequested = opcode.isRequest() || opcode == TidOpcode.RESYNC;
        packet.jobKey = peer.jobKey();
        packet.verbsQueuePair = connection.settings().peerNumber();
        packet.payloadLength = 0;
        return packet;
    }

    /** Returns the shared outbound packet as number {@code index} of a segment. Only the last shows its header. */
    TidPacket newData(TidOpcode opcode, int psn, int destination, TidList entries, int index, int segmentBytes) {
        TidPacket packet = newControl(opcode, psn);
        int position = index * mtu();
        packet.destination = destination;
        packet.payloadLength = Math.min(mtu(), segmentBytes - position);
        packet.suppressHeader = position + packet.payloadLength < segmentBytes;
        packet.urgent = packet.suppressHeader && negotiation.peer().urgent();
        packet.ackRequested = !packet.suppressHeader && opcode != TidOpcode.READ_RESP;
        entries.aim(packet, position);
        return packet;
    }

    Step send(TidPacket packet) {
        return port.begin(packet) == Route.FULL ? Step.BLOCKED : commit(packet);
    }

    /** Sends a packet that tells the peer where a segment's data is to go. */
    Step sendInvitation(TidPacket packet, ReceiveFlow flow, InboundSegment segment) {
        packet.flowPsn = flow.psnOf(segment, segment.firstNumbered());
        packet.flowDestination = flow.destination();
        packet.payloadLength = segment.entries.payloadBytes();
        long payload = port.begin(packet);
        if (payload == Route.FULL) {
            return Step.BLOCKED;
        }
        segment.entries.encode(buffer(), payload);
        return commit(packet);
    }

    MemorySegment buffer() {
        return connection.route().buffer();
    }

    Step commit(TidPacket packet) {
        return connection.commit(connection.route(), packet.payloadLength);
    }
}
