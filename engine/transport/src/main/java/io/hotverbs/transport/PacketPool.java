package io.hotverbs.transport;

import io.hotverbs.wire.Packet;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The memory in which all connections of a transport keep packets. It is allocated as it is needed, up to 8.2 MiB. */
final class PacketPool {
    private static final int MOST_PACKETS = 2048;
    private static final int LARGEST_PAYLOAD = 4096;
    private static final int LARGEST_HEADERS = 64;

    static final class Kept {
        final MemorySegment bytes = Arena.ofAuto().allocate(LARGEST_HEADERS + LARGEST_PAYLOAD, Long.BYTES);
        int length;
        long arrivalNs;
    }

    /** Where a kept packet is decoded. */
    final Packet headers = new Packet();

    private final ArrayDeque<Kept> free = new ArrayDeque<>();
    private int allocated;

    /** Returns a copy, or null if there is no room. */
    @Nullable
    Kept copy(Packet packet, MemorySegment buffer, long payload) {
        if (packet.payloadLength > LARGEST_PAYLOAD || (free.isEmpty() && allocated == MOST_PACKETS)) {
            return null;
        }
        allocated += free.isEmpty() ? 1 : 0;
        Kept kept = free.isEmpty() ? new Kept() : free.pop();
        MemorySegment.copy(buffer, payload, kept.bytes, packet.encode(kept.bytes, 0), packet.payloadLength);
        kept.length = packet.length();
        return kept;
    }

    void release(Kept kept) {
        free.push(kept);
    }
}
