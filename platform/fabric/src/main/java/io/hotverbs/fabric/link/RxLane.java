package io.hotverbs.fabric.link;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.PacketHandler;
import java.lang.foreign.MemorySegment;

/** The receiving end of a lane. */
final class RxLane {
    /** Limits one {@link #receive}, because the sender gets its room back only when that returns. */
    private static final int BYTES_PER_CALL = Lane.LOCAL_BULK_BYTES / 4;

    /** The sender is given back slots this many at a time. */
    private static final int SLOTS_PER_REPORT = Lane.SLOTS / 16;

    final Gid source;
    final Lane lane;
    final LaneQueue queue;

    /** Whether the sender is gone. What it had sent is still delivered. */
    volatile boolean abandoned;

    private int slot;
    private int bulk;
    private int reportedSlot;

    /** Takes the prefetch of a slot's second cache line, which the compiler would remove if its result went nowhere. */
    @SuppressWarnings({"unused", "UnusedVariable"})
    private int peeked;

    /** The last multicast group, kept so that a stream to one group allocates nothing. */
    private Gid lastGroup = new Gid(0, 0);

    RxLane(Gid source, Lane lane, LaneQueue queue) {
        this.queue = queue;
        this.source = source;
        this.lane = lane;
    }

    boolean hasPacket() {
        return lane.publishedLength(slot) >= 0;
    }

    int receive(PacketHandler handler, int limit) {
        peeked = lane.peekAtSecondLine(slot);
        int published = lane.publishedLength(slot);
        if (published < 0) {
            // By this a sender tells a receiver that has nothing to say from one that stands still.
            if (slot != reportedSlot) {
                report();
            }
            return 0;
        }
        int bulkBefore = bulk;
        int received = receiveSlot(published, handler);
        while (received < limit
                && bulk - bulkBefore < BYTES_PER_CALL
                && (published = lane.publishedLength(slot)) >= 0) {
            received += receiveSlot(published, handler);
        }
        if (bulk != bulkBefore || slot - reportedSlot >= SLOTS_PER_REPORT) {
            report();
        }
        return received;
    }

    private void report() {
        reportedSlot = slot;
        lane.setConsumed(slot, bulk);
    }

    /** Returns how many packets the next slot had. */
    private int receiveSlot(int published, PacketHandler handler) {
        if (!Lane.fitsSlot(published)) {
            return receiveOther(published, handler);
        }
        handler.onPacket(source, lane.memory, Lane.inSlot(slot++), published);
        return 1;
    }

    private int receiveOther(int published, PacketHandler handler) {
        int length = published & Lane.LENGTH_MASK;
        bulk = lane.bulkAfter(bulk, length);
        long at = lane.packetOffset(slot++, bulk, length);
        // A length that no TxLane would publish is skipped, so that a broken peer cannot fail the device.
        int kind = published - length;
        if (kind == 0 && length < Lane.MAX_PACKET_BYTES) {
            handler.onPacket(source, lane.memory, at, length);
        } else if (kind == Lane.BATCH && length > 0 && length <= Lane.BATCH_BYTES) {
            return unbatch(handler, at, length);
        } else if (kind == Lane.TO_GROUP && length >= Lane.GROUP_BYTES && length < Lane.MAX_PACKET_BYTES) {
            handler.onMulticast(source, groupAt(at), lane.memory, at + Lane.GROUP_BYTES, length - Lane.GROUP_BYTES);
        }
        return 1;
    }

    /** Delivers the packets of a batch. It is copied first, because that fetches all its cache lines in parallel. */
    private int unbatch(PacketHandler handler, long from, int bytes) {
        MemorySegment memory = lane.memory;
        MemorySegment.copy(memory, from, memory, Lane.RECEIVERS_BATCH, bytes);
        int packets = 0;
        for (int at = 0; at < bytes; packets++) {
            int length =
                    Math.clamp(memory.get(JAVA_INT_UNALIGNED, Lane.RECEIVERS_BATCH + at), 0, Lane.MAX_BATCHED_BYTES);
            handler.onPacket(source, memory, Lane.RECEIVERS_BATCH + at + Integer.BYTES, length);
            at += Lane.batchedSize(length);
        }
        return packets;
    }

    private Gid groupAt(long at) {
        long high = lane.memory.get(JAVA_LONG_UNALIGNED, at);
        long low = lane.memory.get(JAVA_LONG_UNALIGNED, at + Long.BYTES);
        if (high != lastGroup.high() || low != lastGroup.low()) {
            lastGroup = new Gid(high, low);
        }
        return lastGroup;
    }
}
