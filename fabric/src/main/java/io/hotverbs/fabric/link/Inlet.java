package io.hotverbs.fabric.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.PacketHandler;

/** The receiving end of a lane. */
final class Inlet {
    final Gid source;
    final Lane lane;

    /** Whether the sender is gone. What it had sent is still delivered. */
    volatile boolean abandoned;

    private int slot;
    private int bulk;

    /** Kept so that a stream to one group allocates nothing. */
    private Gid lastGroup = new Gid(0, 0);

    Inlet(Gid source, Lane lane) {
        this.source = source;
        this.lane = lane;
    }

    boolean hasPacket() {
        return lane.publishedLength(slot) >= 0;
    }

    int receive(PacketHandler handler, int limit) {
        if (!receiveOne(handler)) {
            return 0;
        }
        int received = 1;
        while (received < limit && receiveOne(handler)) {
            received++;
        }
        lane.setConsumed(slot, bulk);
        return received;
    }

    private boolean receiveOne(PacketHandler handler) {
        int published = lane.publishedLength(slot);
        if (published < 0) {
            return false;
        }
        int length = published & ~Lane.TO_GROUP;
        bulk = Lane.bulkAfter(bulk, length);
        long at = lane.packetOffset(slot++, bulk, length);
        if (length == published) {
            handler.onPacket(source, lane.memory, at, length);
        } else {
            handler.onMulticast(source, groupAt(at), lane.memory, at + Lane.GROUP_BYTES, length - Lane.GROUP_BYTES);
        }
        return true;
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
