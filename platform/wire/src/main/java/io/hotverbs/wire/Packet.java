package io.hotverbs.wire;

import static io.hotverbs.wire.Headers.BTH_BYTES;
import static io.hotverbs.wire.Headers.INT;
import static io.hotverbs.wire.Headers.LONG;
import static io.hotverbs.wire.Headers.LOW_24;

import java.lang.foreign.MemorySegment;

/**
 * The headers of one packet, as reusable plain data, and their layout from the base transport header (BTH) on. A field
 * of a header that the {@link #type} lacks holds anything.
 */
public final class Packet {

    /** On Omni-Path, a compare-and-swap at this address negotiates features. */
    public static final long OPFN_ADDRESS = -1;

    private static final int DETH_BYTES = 8;

    private static final int SPEAKS_OPFN_BIT = 1 << 24;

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
        return headerBytes() + Headers.padded(payloadLength);
    }

    /** Returns the size of all headers, and so where the payload starts. */
    public int headerBytes() {
        return type.headerBytes() + (service == Service.UD ? DETH_BYTES : 0);
    }

    public boolean isNegotiation() {
        return type == PacketType.COMPARE_SWAP && address == OPFN_ADDRESS;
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
        long head = Headers.readHead(buffer, offset);
        int opcode = Headers.opcode(head);
        PacketType found = opcode < 0 ? null : PacketType.of(opcode & ~Service.BITS);
        Service foundService = found == null ? null : Service.of(opcode, found);
        if (found == null || foundService == null) {
            return false;
        }
        setKind(foundService, found);
        payloadLength = length - headerBytes() - (padded ? Headers.padding(head) : 0);
        if (payloadLength < 0 || (payloadLength > 0 && !found.operation().carriesPayload())) {
            return false;
        }
        int sequence = Headers.readSequence(buffer, offset);
        solicited = Headers.isSolicited(head);
        destination = Headers.destination(head);
        speaksOpfn = (head & SPEAKS_OPFN_BIT) != 0;
        ackRequested = Headers.requestsAck(sequence);
        psn = Headers.psn(sequence);
        if (headerBytes() > BTH_BYTES) {
            decodeExtensions(buffer, offset + BTH_BYTES);
        }
        return true;
    }

    /** Sets the service and the type. It stores only what changes, since G1 makes each store of a reference cost a fence. */
    public void setKind(Service newService, PacketType newType) {
        if (service != newService) {
            service = newService;
        }
        if (type != newType) {
            type = newType;
        }
    }

    private void decodeExtensions(MemorySegment buffer, long at) {
        if (service == Service.UD) {
            queueKey = buffer.get(INT, at);
            source = buffer.get(INT, at + 4) & LOW_24;
            at += DETH_BYTES;
        }
        if (type.has(Header.RETH)) {
            address = Headers.readAddress(buffer, at);
            remoteKey = Headers.readKey(buffer, at);
            messageLength = Headers.readMessageLength(buffer, at);
            at += Header.RETH.bytes;
        }
        if (type.has(Header.ATOMIC_ETH)) {
            address = Headers.readAddress(buffer, at);
            remoteKey = Headers.readKey(buffer, at);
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
            immediate = Headers.readImmediate(buffer, at + Integer.BYTES);
        }
    }

    /** Writes the headers and the padding. Call it before filling in the payload, whose offset it returns. */
    public long encode(MemorySegment buffer, long offset) {
        long head = Headers.head(service.opcodeBits | type.opcode(), solicited, payloadLength, destination);
        Headers.writeBth(buffer, offset, head | (speaksOpfn ? SPEAKS_OPFN_BIT : 0), psn, ackRequested);
        if (headerBytes() > BTH_BYTES) {
            encodeExtensions(buffer, offset + BTH_BYTES);
        }
        long payload = offset + headerBytes();
        Headers.writePadding(buffer, payload, payloadLength);
        return payload;
    }

    private void encodeExtensions(MemorySegment buffer, long at) {
        if (service == Service.UD) {
            buffer.set(INT, at, queueKey);
            buffer.set(INT, at + 4, source & LOW_24);
            at += DETH_BYTES;
        }
        if (type.has(Header.RETH)) {
            Headers.writeReth(buffer, at, address, remoteKey, (int) messageLength);
            at += Header.RETH.bytes;
        }
        if (type.has(Header.ATOMIC_ETH)) {
            Headers.writeAtomicEth(buffer, at, address, remoteKey, swapOrAdd, compare);
        }
        if (type.has(Header.AETH)) {
            buffer.set(INT, at, (syndrome << 24) | (msn & LOW_24));
            at += Header.AETH.bytes;
        }
        if (type.has(Header.ATOMIC_ACK_ETH)) {
            buffer.set(LONG, at, originalValue);
        }
        if (type.has(Header.IMMEDIATE) || type.has(Header.IETH)) {
            Headers.writeImmediate(buffer, at + Integer.BYTES, immediate);
        }
    }
}
