package io.hotverbs.transport;

import io.hotverbs.wire.Header;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import java.nio.ByteBuffer;

/** The answer to an atomic. A duplicate gets the saved value, since the operation must not run twice. */
final class AtomicResponse extends Response {
    static final int KIND = 1;

    private long originalValue;

    /** Whether it answers an extension's {@linkplain Marks#INTERNAL own request}. */
    private boolean isInternal;

    void save(long value, boolean internal) {
        isInternal = internal;
        originalValue = value;
    }

    @Override
    protected boolean countsAgainstReadLimit() {
        return !isInternal;
    }

    @Override
    protected int kind() {
        return KIND;
    }

    @Override
    protected Step send(ReliableConnection connection, long psn, long index) {
        Packet packet = newPacket(connection, PacketType.ATOMIC_ACKNOWLEDGE, psn);
        packet.originalValue = originalValue;
        return connection.sendHeaders(packet);
    }

    @Override
    protected boolean repeatFor(ReliableConnection connection, Packet duplicate, long index) {
        return duplicate.type.has(Header.ATOMIC_ETH);
    }

    @Override
    protected void checkpointBody(ByteBuffer out) {
        out.putLong(originalValue).put((byte) (isInternal ? 1 : 0));
    }

    @Override
    protected void restoreBody(ByteBuffer in) {
        originalValue = in.getLong();
        isInternal = in.get() != 0;
    }
}
