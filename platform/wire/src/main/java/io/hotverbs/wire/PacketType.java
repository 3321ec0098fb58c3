package io.hotverbs.wire;

import static io.hotverbs.wire.Header.AETH;
import static io.hotverbs.wire.Header.ATOMIC_ACK_ETH;
import static io.hotverbs.wire.Header.ATOMIC_ETH;
import static io.hotverbs.wire.Header.IETH;
import static io.hotverbs.wire.Header.IMMEDIATE;
import static io.hotverbs.wire.Header.RETH;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The opcodes, without their {@link Service}, each with its place in a message and its headers. */
public enum PacketType {
    SEND_FIRST(0x00, Operation.SEND, Place.FIRST),
    SEND_MIDDLE(0x01, Operation.SEND, Place.MIDDLE),
    SEND_LAST(0x02, Operation.SEND, Place.LAST),
    SEND_LAST_IMMEDIATE(0x03, Operation.SEND, Place.LAST, IMMEDIATE),
    SEND_ONLY(0x04, Operation.SEND, Place.ONLY),
    SEND_ONLY_IMMEDIATE(0x05, Operation.SEND, Place.ONLY, IMMEDIATE),
    WRITE_FIRST(0x06, Operation.WRITE, Place.FIRST, RETH),
    WRITE_MIDDLE(0x07, Operation.WRITE, Place.MIDDLE),
    WRITE_LAST(0x08, Operation.WRITE, Place.LAST),
    WRITE_LAST_IMMEDIATE(0x09, Operation.WRITE, Place.LAST, IMMEDIATE),
    WRITE_ONLY(0x0a, Operation.WRITE, Place.ONLY, RETH),
    WRITE_ONLY_IMMEDIATE(0x0b, Operation.WRITE, Place.ONLY, RETH, IMMEDIATE),
    READ_REQUEST(0x0c, Operation.READ, Place.ONLY, RETH),
    READ_RESPONSE_FIRST(0x0d, Operation.READ_RESPONSE, Place.FIRST, AETH),
    READ_RESPONSE_MIDDLE(0x0e, Operation.READ_RESPONSE, Place.MIDDLE),
    READ_RESPONSE_LAST(0x0f, Operation.READ_RESPONSE, Place.LAST, AETH),
    READ_RESPONSE_ONLY(0x10, Operation.READ_RESPONSE, Place.ONLY, AETH),
    ACKNOWLEDGE(0x11, Operation.ACKNOWLEDGE, Place.ONLY, AETH),
    ATOMIC_ACKNOWLEDGE(0x12, Operation.ATOMIC_ACKNOWLEDGE, Place.ONLY, AETH, ATOMIC_ACK_ETH),
    COMPARE_SWAP(0x13, Operation.COMPARE_SWAP, Place.ONLY, ATOMIC_ETH),
    FETCH_ADD(0x14, Operation.FETCH_ADD, Place.ONLY, ATOMIC_ETH),
    SEND_LAST_INVALIDATE(0x16, Operation.SEND, Place.LAST, IETH),
    SEND_ONLY_INVALIDATE(0x17, Operation.SEND, Place.ONLY, IETH);

    private enum Place {
        FIRST,
        MIDDLE,
        LAST,
        ONLY
    }

    private static final @Nullable PacketType[] BY_OPCODE = new PacketType[32];

    static {
        for (PacketType type : values()) {
            BY_OPCODE[type.opcode] = type;
        }
    }

    private final int opcode;
    private final Operation operation;
    private final boolean first;
    private final boolean last;
    private final int headers;
    private final int headerBytes;

    PacketType(int opcode, Operation operation, Place place, Header... headers) {
        this.opcode = opcode;
        this.operation = operation;
        this.first = place == Place.FIRST || place == Place.ONLY;
        this.last = place == Place.LAST || place == Place.ONLY;
        this.headers = Stream.of(headers).mapToInt(PacketType::bit).sum();
        this.headerBytes = Headers.BTH_BYTES
                + Stream.of(headers).mapToInt(header -> header.bytes).sum();
    }

    static @Nullable PacketType of(int opcode) {
        return BY_OPCODE[opcode];
    }

    @SuppressWarnings("EnumOrdinal") // the bits never leave this class
    private static int bit(Header header) {
        return 1 << header.ordinal();
    }

    public int opcode() {
        return opcode;
    }

    public Operation operation() {
        return operation;
    }

    /** Returns whether a message starts with this packet. */
    public boolean isFirst() {
        return first;
    }

    /** Returns whether a message ends with this packet. */
    public boolean isLast() {
        return last;
    }

    public boolean has(Header header) {
        return (headers & bit(header)) != 0;
    }

    /** Returns whether the packet is part of a SEND, or the end of a WRITE with immediate data. */
    public boolean needsReceive() {
        return operation == Operation.SEND || has(IMMEDIATE);
    }

    /** Returns the size of its headers on a connected service. */
    public int headerBytes() {
        return headerBytes;
    }
}
