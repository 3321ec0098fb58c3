package io.hotverbs.fabric.udp;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.hotverbs.verbs.Gid;
import io.hotverbs.wire.ip.Envelope;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** A {@code struct msghdr} of 64-bit Linux, together with the one address, the buffer and the control messages that it points to. */
final class MessageHeader {

    static final int SOL_UDP = 17;
    static final int UDP_SEGMENT = 103;
    static final int UDP_GRO = 104;

    private static final short AF_INET = 2;
    private static final short AF_INET6 = 10;

    private static final long NAME = 0;
    private static final long NAME_LENGTH = 8;
    private static final long VECTORS = 16;
    private static final long VECTOR_COUNT = 24;
    private static final long CONTROL = 32;
    private static final long CONTROL_LENGTH = 40;

    private static final long VECTOR = 56;
    private static final long MESSAGE = VECTOR + 16;
    private static final long MESSAGE_DATA = MESSAGE + 16;
    private static final long MESSAGE_BYTES = 24;
    private static final long ADDRESS = MESSAGE + 2 * MESSAGE_BYTES;
    private static final int ADDRESS_BYTES = 28;

    private static final ValueLayout.OfChar BIG_PORT = ValueLayout.JAVA_CHAR.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfInt BIG_INT = JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfLong BIG_LONG = JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN);

    final MemorySegment memory = Arena.ofAuto().allocate(ADDRESS + ADDRESS_BYTES, Long.BYTES);

    private final boolean ipv4;

    /** {@code scope} is the interface's index, which a link-local IPv6 address needs. */
    MessageHeader(boolean ipv4, int scope) {
        this.ipv4 = ipv4;
        memory.set(JAVA_LONG, NAME, memory.address() + ADDRESS);
        memory.set(JAVA_INT, NAME_LENGTH, ADDRESS_BYTES);
        memory.set(JAVA_LONG, VECTORS, memory.address() + VECTOR);
        memory.set(JAVA_LONG, VECTOR_COUNT, 1);
        memory.set(JAVA_LONG, CONTROL, memory.address() + MESSAGE);
        memory.set(JAVA_LONG, MESSAGE, MESSAGE_DATA - MESSAGE + Short.BYTES);
        memory.set(JAVA_INT, MESSAGE + 8, SOL_UDP);
        memory.set(JAVA_INT, MESSAGE + 12, UDP_SEGMENT);
        memory.set(JAVA_SHORT, ADDRESS, family());
        setPort(Envelope.PORT);
        memory.set(JAVA_INT, ADDRESS + 24, scope);
    }

    short family() {
        return ipv4 ? AF_INET : AF_INET6;
    }

    MemorySegment socketAddress() {
        return memory.asSlice(ADDRESS);
    }

    void setPort(int port) {
        memory.set(BIG_PORT, ADDRESS + 2, (char) port);
    }

    int port() {
        return memory.get(BIG_PORT, ADDRESS + 2);
    }

    void setAddress(Gid address) {
        if (ipv4) {
            memory.set(BIG_INT, ADDRESS + 4, (int) address.low());
        } else {
            memory.set(BIG_LONG, ADDRESS + 8, address.high());
            memory.set(BIG_LONG, ADDRESS + 16, address.low());
        }
    }

    void prepareToSend(long buffer, int length, int datagramBytes) {
        point(buffer, length);
        memory.set(JAVA_LONG, CONTROL_LENGTH, length > datagramBytes ? MESSAGE_BYTES : 0);
        memory.set(JAVA_SHORT, MESSAGE_DATA, (short) datagramBytes);
    }

    void prepareToReceive(RxBatch into) {
        point(into.memory.address(), RxBatch.MAX_BYTES);
        memory.set(JAVA_LONG, CONTROL_LENGTH, 2 * MESSAGE_BYTES);
    }

    private void point(long buffer, int length) {
        memory.set(JAVA_LONG, VECTOR, buffer);
        memory.set(JAVA_LONG, VECTOR + 8, length);
    }

    /** The control messages that the socket has asked for are the size of a batch's datagrams, and the traffic class. */
    void describe(RxBatch received, int length) {
        received.length = received.datagramBytes = length;
        long controlBytes = memory.get(JAVA_LONG, CONTROL_LENGTH);
        for (long at = 0; at < controlBytes; at += MESSAGE_BYTES) {
            if (memory.get(JAVA_INT, MESSAGE + at + 8) == SOL_UDP) {
                received.datagramBytes = memory.get(JAVA_INT, MESSAGE_DATA + at);
            } else {
                // A byte for IPv4, and for IPv6 a number whose low byte comes first.
                received.trafficClass = Byte.toUnsignedInt(memory.get(ValueLayout.JAVA_BYTE, MESSAGE_DATA + at));
            }
        }
        received.sourcePort = port();
        received.sourceHigh = ipv4 ? 0 : memory.get(BIG_LONG, ADDRESS + 8);
        received.sourceLow = ipv4
                ? (0xffffL << 32) | Integer.toUnsignedLong(memory.get(BIG_INT, ADDRESS + 4))
                : memory.get(BIG_LONG, ADDRESS + 16);
    }
}
