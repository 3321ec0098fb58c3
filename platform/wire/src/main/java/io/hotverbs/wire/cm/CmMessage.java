package io.hotverbs.wire.cm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.wire.Headers;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Service;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One management datagram of the connection manager, and the UD packet between two queue pairs 1 that carries it. */
public final class CmMessage {

    static final int BODY_BYTES = 232;
    private static final int HEADER_BYTES = 24;
    private static final int BYTES = HEADER_BYTES + BODY_BYTES;

    /** With the base and the datagram header. */
    public static final int PACKET_BYTES = 20 + BYTES;

    private static final int QUEUE_PAIR = 1;
    private static final int QUEUE_KEY = 0x8001_0000;

    /** The base version, the class, its version, and the method "send". */
    private static final int PREAMBLE = 0x0107_0203;

    private static final int TRANSACTION = 8;
    private static final int ATTRIBUTE = 16;

    private final CmKind kind;
    private final ByteBuffer bytes;
    private int packetBytes = PACKET_BYTES;

    public CmMessage(CmKind kind, long transaction) {
        this(kind, ByteBuffer.allocate(BYTES));
        bytes.putInt(0, PREAMBLE).putLong(TRANSACTION, transaction).putChar(ATTRIBUTE, (char) kind.attribute);
    }

    private CmMessage(CmKind kind, ByteBuffer bytes) {
        this.kind = kind;
        this.bytes = bytes;
    }

    /** Returns the message in a packet, or null if there is none. It allocates nothing for a packet to another pair. */
    public static @Nullable CmMessage decode(Packet scratch, MemorySegment buffer, long at, int length) {
        if (length < PACKET_BYTES
                || Headers.destination(Headers.readHead(buffer, at)) != QUEUE_PAIR
                || !scratch.decodeUnpadded(buffer, at, length)
                || scratch.service != Service.UD
                || scratch.queueKey != QUEUE_KEY
                || scratch.headerBytes() != PACKET_BYTES - BYTES) {
            return null;
        }
        var bytes = ByteBuffer.wrap(
                buffer.asSlice(at + scratch.headerBytes(), BYTES).toArray(JAVA_BYTE));
        return Stream.of(CmKind.values())
                .filter(kind -> bytes.getInt(0) == PREAMBLE && bytes.getChar(ATTRIBUTE) == kind.attribute)
                .filter(kind ->
                        length == PACKET_BYTES || ((kind == CmKind.PROBE || kind == CmKind.ECHO) && length % 4 == 0))
                .findFirst()
                .map(kind -> new CmMessage(kind, bytes).paddedTo(length))
                .orElse(null);
    }

    /** Writes the {@link #packetBytes} of its packet. */
    public void encode(MemorySegment buffer, long at, int psn) {
        var packet = new Packet();
        packet.service = Service.UD;
        packet.type = PacketType.SEND_ONLY;
        packet.destination = packet.source = QUEUE_PAIR;
        packet.queueKey = QUEUE_KEY;
        packet.psn = psn;
        // It means nothing on a datagram, but Linux sets it.
        packet.ackRequested = true;
        packet.payloadLength = BYTES + packetBytes - PACKET_BYTES;
        buffer.asSlice(at, packetBytes).fill((byte) 0);
        MemorySegment.copy(MemorySegment.ofBuffer(bytes), 0, buffer, packet.encode(buffer, at), BYTES);
    }

    public CmMessage paddedTo(int length) {
        packetBytes = length;
        return this;
    }

    public int packetBytes() {
        return packetBytes;
    }

    public CmKind kind() {
        return kind;
    }

    /** Returns the number that an answer repeats. */
    public long transaction() {
        return bytes.getLong(TRANSACTION);
    }

    public long getLong(CmField field) {
        return (bytes.getLong(HEADER_BYTES + field.offset) >>> field.shift) & field.mask;
    }

    public int get(CmField field) {
        return (int) getLong(field);
    }

    /** Takes the low bits of {@code value}. */
    public CmMessage set(CmField field, long value) {
        int at = HEADER_BYTES + field.offset;
        bytes.putLong(at, (bytes.getLong(at) & ~(field.mask << field.shift)) | ((value & field.mask) << field.shift));
        return this;
    }

    /** The message does not say how much of it the sender filled. */
    public byte[] privateData() {
        return MemorySegment.ofBuffer(bytes)
                .asSlice(HEADER_BYTES + kind.privateDataOffset)
                .toArray(JAVA_BYTE);
    }

    public CmMessage privateData(byte[] data) {
        bytes.put(HEADER_BYTES + kind.privateDataOffset, data);
        return this;
    }

    /** Returns what matters most about it, for people. */
    public String detail() {
        return switch (kind) {
            case REQ -> "port " + get(CmField.REQ_PORT) + ", from queue pair " + get(CmField.REQ_QUEUE_PAIR);
            case REP -> "from queue pair " + get(CmField.REP_QUEUE_PAIR);
            case REJ -> Rejection.describe(get(CmField.REJ_REASON));
            case PROBE, ECHO -> packetBytes + " bytes";
            case MRA, RTU, DREQ, DREP -> "";
        };
    }
}
