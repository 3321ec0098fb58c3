package io.hotverbs.fabric.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Objects;

/** The sending end of a lane. */
final class Outlet implements Route {
    private static final int NONE = -1;

    private final Gid destination;
    private final Lane lane;
    private final Runnable doorbell;
    private final LaneLink link;

    private int slot;
    private int bulk;
    private int consumedSlots;
    private int consumedBulk;
    private int claimedLength;
    private int claimedBulk;
    private boolean awaitsFlush;
    private int heldSlot;
    private int heldLength = NONE;
    private volatile boolean lost;

    Outlet(Gid destination, Lane lane, Runnable doorbell, LaneLink link) {
        this.destination = destination;
        this.lane = lane;
        this.doorbell = doorbell;
        this.link = link;
    }

    @Override
    public Gid destination() {
        return destination;
    }

    @Override
    public MemorySegment buffer() {
        return lane.memory;
    }

    @Override
    public long claim(int length) {
        return claim(length, 0);
    }

    @Override
    public long claim(int length, int headerBytes) {
        claimedLength = Objects.checkIndex(length, Lane.MAX_PACKET_BYTES);
        claimedBulk = Lane.bulkAfter(bulk, length);
        if (!claimFits()) {
            long consumed = lane.consumed();
            consumedSlots = (int) consumed;
            consumedBulk = (int) (consumed >>> Integer.SIZE);
            // Nobody reads a lost lane any more, so its packets may fall on each other.
            if (!claimFits() && !lost) {
                return FULL;
            }
        }
        return lane.place(slot, claimedBulk, length, headerBytes);
    }

    private boolean claimFits() {
        return slot - consumedSlots < Lane.SLOTS && claimedBulk - consumedBulk <= Lane.BULK_BYTES;
    }

    @Override
    public void commit() {
        publish(claimedLength);
    }

    void sendToGroup(Gid group, MemorySegment packet, int length) {
        long at = claim(Lane.GROUP_BYTES + length);
        if (at != FULL) {
            lane.memory.set(JAVA_LONG_UNALIGNED, at, group.high());
            lane.memory.set(JAVA_LONG_UNALIGNED, at + Long.BYTES, group.low());
            MemorySegment.copy(packet, 0, lane.memory, at + Lane.GROUP_BYTES, length);
            publish(claimedLength | Lane.TO_GROUP);
        }
    }

    private void publish(int length) {
        Probe probe = link.probe;
        if (lost || !link.isUp() || (probe != null && !passes(probe, length))) {
            return;
        }
        // The receiver would take each cache line away while the next is being written, so small packets are shown
        // to it all at once: it stops at the first, whose stamp waits for the flush.
        if (!awaitsFlush && Lane.fitsSlot(claimedLength)) {
            heldSlot = slot++;
            heldLength = length;
        } else {
            lane.publish(slot++, length);
        }
        if (!Lane.fitsSlot(claimedLength)) {
            showHeld();
        }
        bulk = claimedBulk;
        if (!awaitsFlush) {
            awaitsFlush = true;
            link.flushLater(this);
        }
    }

    private boolean passes(Probe probe, int published) {
        int skipped = published == claimedLength ? 0 : Lane.GROUP_BYTES;
        return probe.passes(
                true,
                destination,
                lane.memory,
                lane.packetOffset(slot, claimedBulk, claimedLength) + skipped,
                claimedLength - skipped);
    }

    private void showHeld() {
        if (heldLength != NONE) {
            lane.publish(heldSlot, heldLength);
            heldLength = NONE;
        }
    }

    void flush() {
        awaitsFlush = false;
        showHeld();
        // The receiver arms and then looks for packets; we publish and then look for arming. One sees the other.
        VarHandle.fullFence();
        if (lane.disarm()) {
            doorbell.run();
        }
    }

    @Override
    public boolean isPaused() {
        return !lost && lane.isPaused();
    }

    void markLost() {
        lost = true;
    }

    boolean isLost() {
        return lost;
    }
}
