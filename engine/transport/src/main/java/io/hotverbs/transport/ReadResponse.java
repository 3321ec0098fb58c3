package io.hotverbs.transport;

import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import java.nio.ByteBuffer;

/** The answer to a READ. Memory is read as each packet leaves, and read again for a duplicate. */
final class ReadResponse extends Response {
    static final int KIND = 0;

    private long address;
    private int key;
    private long length;

    /** The packet at which the latest request asked to begin. */
    private long firstIndex;

    /** Whether the requester has asked for bursts. It is in no checkpoint, so after a swap the rest goes packet by packet. */
    private boolean mayBurst;

    void describe(Packet request) {
        mayBurst = request.solicited;
        address = request.address;
        key = request.remoteKey;
        length = request.messageLength;
        firstIndex = 0;
    }

    @Override
    protected int kind() {
        return KIND;
    }

    @Override
    protected Step send(ReliableConnection connection, long psn, long index) {
        long offset = index * connection.settings.mtu();
        if (mayBurst && index > firstIndex && connection.isPlain) {
            int packets = Bursts.sendReadResponses(connection, psn, key, address + offset, endPsn() - 1 - psn);
            if (packets > 0) {
                skip(packets - 1);
                return Step.SENT;
            }
        }
        int payloadLength = connection.settings.payload(length, offset);
        PacketType type = Segmentation.readResponse(index == firstIndex, offset + payloadLength == length);
        Packet packet = newPacket(connection, type, psn);
        packet.payloadLength = payloadLength;

        Route route = connection.route();
        long payload = connection.begin(route, packet);
        if (payload == Route.FULL) {
            return Step.BLOCKED;
        }

        if (!connection.dma.readForPeer(key, address + offset, route.buffer(), payload, payloadLength)) {
            return refuse(connection, psn);
        }
        return connection.commit(route, payloadLength);
    }

    @Override
    protected boolean isRead() {
        return true;
    }

    @Override
    protected boolean repeatFor(ReliableConnection connection, Packet duplicate, long index) {
        long offset = index * connection.settings.mtu();
        boolean same = duplicate.type == PacketType.READ_REQUEST
                && duplicate.remoteKey == key
                && duplicate.address == address + offset
                && duplicate.messageLength == length - offset;
        if (same) {
            firstIndex = index;
            mayBurst = false;
        }
        return same;
    }

    @Override
    protected void checkpointBody(ByteBuffer out) {
        out.putLong(address).putInt(key).putLong(length).putLong(firstIndex);
    }

    @Override
    protected void restoreBody(ByteBuffer in) {
        address = in.getLong();
        key = in.getInt();
        length = in.getLong();
        firstIndex = in.getLong();
    }
}
