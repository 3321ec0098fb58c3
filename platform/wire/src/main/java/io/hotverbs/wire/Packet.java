package io.hotverbs.wire;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * The headers of one packet, as reusable plain data, and their layout from the base transport header (BTH) on. A field
 * of a header that the {@link #type} lacks holds anything.
 */
public final class Packet {
    static final int BTH_BYTES = 12;

    /** On Omni-Path, a compare-and-swap at this address negotiates features. */
    public static final long OPFN_ADDRESS = -1;

    private static final int DETH_BYTES = 8;

    static final ValueLayout.OfInt INT = JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    static final ValueLayout.OfLong LONG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    private static final int SOLICITED_BIT = 1 << 23;
    static final int PAD_SHIFT = 20;
    private static final int VERSION_BITS = 0xf << 16;
    static final int DEFAULT_PARTITION = 0xffff;
    static final int ACK_REQUEST_BIT = 1 << 31;
    private static final int SPEAKS_OPFN_BIT = 1 << 24;
    static final int LOW_24 = 0xff_ffff;

    public Service service = Service.RC;
    public PacketType type = PacketType.ACKNOWLEDGE;
    public boolean solicited;
    public int destination;
    public boolean ackRequested;

    /** Omni-Path's E bit. */
    public boolean speaksOpfn;

    /** All 31 bits after the ACK request. RoCE uses the low 24 of them, and Omni-Path all. */
    public int psn;

    /** A datagram's key. */
    public int queueKey;

    /** The queue pair that a datagram comes from. */
    public int source;

    public long address;
    public int remoteKey;

    /** The length of the whole WRITE or READ. */
    public long messageLength;

    public long swapOrAdd;
    public long compare;
    public int syndrome;
    public int msn;
    public long originalValue;

    /** Immediate data, or the key to invalidate. */
    public int immediate;

    /** The payload's length, without padding. */
    public int payloadLength;

    public Packet() {}

    /** Returns the size of the headers, the payload and its padding. */
    public int length() {
        return headerBytes() + payloadLength + padding();
    }

    /** Returns the size of all headers, and so where the payload starts. */
    public int headerBytes() {
        return type.headerBytes() + (service == Service.UD ? DETH_BYTES : 0);
    }

    public boolean isNegotiation() {
        return type == PacketType.COMPARE_SWAP && address == OPFN_ADDRESS;
    }

    private int padding() {
        return -payloadLength & 3;
    }

    /** Reads a packet's headers. Returns false, with the fields undefined, if the bytes are no well-formed packet. */
    public boolean decode(MemorySegment buffer, long offset, int length) {
        return length >= BTH_BYTES && length % 4 == 0 && decode(buffer, offset, length, true);
    }

    /** As {@link #decode}, where a frame has told the length without padding. */
    public boolean decodeUnpadded(MemorySegment buffer, long offset, int length) {
        return length >= BTH_BYTES && decode(buffer, offset, length, false);
    }

    private boolean decode(MemorySegment buffer, long offset, int length, boolean padded) {
        long firstTwoWords = buffer.get(LONG, offset);
        int first = (int) (firstTwoWords >>> 32);
        PacketType found = PacketType.of((first >>> 24) & ~Service.BITS);
        Service foundService = found == null ? null : Service.of(first >>> 24, found);
        if (found == null || foundService == null || (first & VERSION_BITS) != 0) {
            return false;
        }
        type = found;
        service = foundService;
        payloadLength = length - headerBytes() - (padded ? (first >>> PAD_SHIFT) & 3 : 0);
        if (payloadLength < 0 || (payloadLength > 0 && !found.operation().carriesPayload())) {
            return false;
        }
        int third = buffer.get(INT, offset + 8);
        solicited = (first & SOLICITED_BIT) != 0;
        destination = (int) firstTwoWords & LOW_24;
        speaksOpfn = (firstTwoWords & SPEAKS_OPFN_BIT) != 0;
        ackRequested = (third & ACK_REQUEST_BIT) != 0;
        psn = third & ~ACK_REQUEST_BIT;
        if (headerBytes() > BTH_BYTES) {
            decodeExtensions(buffer, offset + BTH_BYTES);
        }
        return true;
    }

    private void decodeExtensions(MemorySegment buffer, long at) {
        if (service == Service.UD) {
            queueKey = buffer.get(INT, at);
            source = buffer.get(INT, at + 4) & LOW_24;
            at += DETH_BYTES;
        }
        if (type.has(Header.RETH)) {
            address = buffer.get(LONG, at);
            remoteKey = buffer.get(INT, at + 8);
            messageLength = Integer.toUnsignedLong(buffer.get(INT, at + 12));
            at += Header.RETH.bytes;
        }
        if (type.has(Header.ATOMIC_ETH)) {
            address = buffer.get(LONG, at);
            remoteKey = buffer.get(INT, at + 8);
            swapOrAdd = buffer.get(LONG, at + 12);
            compare = buffer.get(LONG, at + 20);
        }
        if (type.has(Header.AETH)) {
            int word = buffer.get(INT, at);
            syndrome = word >>> 24;
            msn = word & LOW_24;
            at += Header.AETH.bytes;
        }
        if (type.has(Header.ATOMIC_ACK_ETH)) {
            originalValue = buffer.get(LONG, at);
        }
        if (type.has(Header.IMMEDIATE) || type.has(Header.IETH)) {
            immediate = buffer.get(INT, at);
        }
    }

    /** Writes the headers and the padding. Call it before filling in the payload, whose offset it returns. */
    public long encode(MemorySegment buffer, long offset) {
        int first = ((service.opcodeBits | type.opcode()) << 24)
                | (solicited ? SOLICITED_BIT : 0)
                | (padding() << PAD_SHIFT)
                | DEFAULT_PARTITION;
        buffer.set(LONG, offset, ((long) first << 32) | (speaksOpfn ? SPEAKS_OPFN_BIT : 0) | (destination & LOW_24));
        buffer.set(INT, offset + 8, (ackRequested ? ACK_REQUEST_BIT : 0) | psn);
        if (headerBytes() > BTH_BYTES) {
            encodeExtensions(buffer, offset + BTH_BYTES);
        }
        if (padding() != 0) {
            buffer.set(INT, offset + length() - Integer.BYTES, 0);
        }
        return offset + headerBytes();
    }

    private void encodeExtensions(MemorySegment buffer, long at) {
        if (service == Service.UD) {
            buffer.set(INT, at, queueKey);
            buffer.set(INT, at + 4, source & LOW_24);
            at += DETH_BYTES;
        }
        if (type.has(Header.RETH)) {
            buffer.set(LONG, at, address);
            buffer.set(INT, at + 8, remoteKey);
            buffer.set(INT, at + 12, (int) messageLength);
            at += Header.RETH.bytes;
        }
        if (type.has(Header.ATOMIC_ETH)) {
            buffer.set(LONG, at, address);
            buffer.set(INT, at + 8, remoteKey);
            buffer.set(LONG, at + 12, swapOrAdd);
            buffer.set(LONG, at + 20, compare);
        }
        if (type.has(Header.AETH)) {
            buffer.set(INT, at, (syndrome << 24) | (msn & LOW_24));
            at += Header.AETH.bytes;
        }
        if (type.has(Header.ATOMIC_ACK_ETH)) {
            buffer.set(LONG, at, originalValue);
        }
        if (type.has(Header.IMMEDIATE) || type.has(Header.IETH)) {
            buffer.set(INT, at, immediate);
        }
    }
}
