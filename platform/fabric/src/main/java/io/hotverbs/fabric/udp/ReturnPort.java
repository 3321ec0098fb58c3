package io.hotverbs.fabric.udp;

import io.hotverbs.wire.Headers;
import io.hotverbs.wire.ip.Envelope;
import java.lang.foreign.MemorySegment;

/**
 * A datagram's source port says nothing in RoCE, so a card that is not on port 4791 writes its port in place of each packet's partition key, and
 * sets a reserved bit. Only a modelled card could answer it anyway.
 */
final class ReturnPort {
    private static final long IS_PRESENT = 1L << 25;
    private static final int SHIFT = 32;
    private static final long PARTITION_KEY = 0xffffL << SHIFT;

    private ReturnPort() {}

    static void write(MemorySegment buffer, long at, int port) {
        Headers.writeHead(
                buffer, at, (Headers.readHead(buffer, at) & ~PARTITION_KEY) | ((long) port << SHIFT) | IS_PRESENT);
    }

    static int read(MemorySegment buffer, long at) {
        long head = Headers.readHead(buffer, at);
        int port = (char) (head >>> SHIFT);
        return (head & IS_PRESENT) == 0 || port == 0 ? Envelope.PORT : port;
    }
}
