package io.hotverbs.fabric.link;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a lane. The first packet after a flush is built straight in the lane. Small packets that follow it are
 * packed into a private batch, which is copied into the lane at the flush. Written one by one, each would have to take its
 * cache line back from the polling receiver.
 */
final class TxLane implements Route {
    final LaneQueue queue;

    /** How many queues the receiving card has. Release 0.1.0 says 0: it has one, and sends everything to this card's first. */
    final int peerQueues;

    private final Gid destination;
    private final Lane lane;
    private final MemorySegment memory;
    private final Runnable doorbell;
    private final LaneLink link;
    private final Standstill standstill;

    private int slot;
    private int bulk;
    private int consumedSlots;
    private int consumedBulk;

    private long claimedAt;
    private int claimedLength;
    private boolean isClaimBatched;
    private int batchedPackets;
    private int batchedBytes;
    private int lastBatchedLength;
    boolean awaitsFlush;
    private volatile boolean lost;

    /** Why the receiver has ended the lane, if it has said so. */
    volatile @Nullable VerbsException refusal;

    TxLane(LaneQueue queue, Gid destination, int peerQueues, Lane lane, Runnable doorbell) {
        this.queue = queue;
        this.peerQueues = peerQueues;
        this.destination = destination;
        this.lane = lane;
        this.memory = lane.memory;
        this.doorbell = doorbell;
        this.link = queue.link;
        this.standstill = new Standstill(lane, Standstill::nowMs);
    }

    @Override
    public Gid destination() {
        return destination;
    }

    @Override
    public MemorySegment buffer() {
        return memory;
    }

    @Override
    public long claim(int length) {
        return claim(length, 0);
    }

    @Override
    public long claim(int length, int headerBytes) {
        claimedLength = length;
        isClaimBatched = awaitsFlush && Integer.compareUnsigned(length, Lane.MAX_BATCHED_BYTES) <= 0;
        if (isClaimBatched) {
            claimedAt = claimInBatch(length);
        } else if (Lane.fitsSlot(length) && slot - consumedSlots < Lane.SLOTS) {
            claimedAt = Lane.inSlot(slot);
        } else {
            claimedAt = claimAlone(Objects.checkIndex(length, Lane.MAX_PACKET_BYTES), headerBytes);
        }
        return claimedAt;
    }

    private long claimInBatch(int length) {
        if (batchedBytes + Lane.batchedSize(length) > Lane.BATCH_BYTES) {
            shipBatch();
        }
        return batchedPackets > 0 || hasRoomFor(Lane.BATCH_BYTES)
                ? Lane.SENDERS_BATCH + batchedBytes + Integer.BYTES
                : FULL;
    }

    private long claimAlone(int length, int headerBytes) {
        shipBatch();
        return hasRoomFor(length) ? lane.place(slot, lane.bulkAfter(bulk, length), length, headerBytes) : FULL;
    }

    private boolean hasRoomFor(int length) {
        int end = lane.bulkAfter(bulk, length);
        if (fitsUpTo(end)) {
            return true;
        }
        long consumed = lane.consumed();
        consumedSlots = (int) consumed;
        consumedBulk = (int) (consumed >>> Integer.SIZE);
        // Nobody reads a lost lane any more, so its packets may overwrite each other.
        return fitsUpTo(end) || lost;
    }

    private boolean fitsUpTo(int bulkEnd) {
        return slot - consumedSlots < Lane.SLOTS && bulkEnd - consumedBulk <= lane.windowBytes;
    }

    @Override
    public void commit() {
        if (lost || !link.letsOut(destination, memory, claimedAt, claimedLength)) {
            return;
        }
        if (isClaimBatched) {
            memory.set(JAVA_INT_UNALIGNED, claimedAt - Integer.BYTES, claimedLength);
            batchedBytes += Lane.batchedSize(claimedLength);
            lastBatchedLength = claimedLength;
            batchedPackets++;
        } else {
            publish(claimedLength, 0);
        }
        askForFlush();
    }

    void sendToGroup(Gid group, MemorySegment packet, int length) {
        long at = claimAlone(Lane.GROUP_BYTES + length, 0);
        if (at != FULL && !lost && link.letsOut(destination, packet, 0, length)) {
            memory.set(JAVA_LONG_UNALIGNED, at, group.high());
            memory.set(JAVA_LONG_UNALIGNED, at + Long.BYTES, group.low());
            MemorySegment.copy(packet, 0, memory, at + Lane.GROUP_BYTES, length);
            publish(Lane.GROUP_BYTES + length, Lane.TO_GROUP);
            askForFlush();
        }
    }

    private void shipBatch() {
        if (batchedPackets == 0) {
            return;
        }
        boolean isLone = batchedPackets == 1;
        int length = isLone ? lastBatchedLength : batchedBytes;
        long at = lane.place(slot, lane.bulkAfter(bulk, length), length, 0);
        MemorySegment.copy(memory, Lane.SENDERS_BATCH + (isLone ? Integer.BYTES : 0), memory, at, length);
        publish(length, isLone ? 0 : Lane.BATCH);
        batchedPackets = batchedBytes = 0;
    }

    private void publish(int length, int kind) {
        lane.publish(slot++, length | kind);
        if (!Lane.fitsSlot(length)) {
            bulk = lane.bulkAfter(bulk, length);
        }
    }

    private void askForFlush() {
        if (!awaitsFlush) {
            awaitsFlush = true;
            queue.onSending(this);
        }
    }

    void flush() {
        awaitsFlush = false;
        if (batchedPackets > 0) {
            shipBatch();
        }
        // The receiver arms, then looks for packets. This end publishes, then looks for the armed flag. With the fence,
        // at least one of them sees what the other wrote, so no wake-up is lost.
        VarHandle.fullFence();
        if (lane.disarm()) {
            doorbell.run();
        }
    }

    @Override
    public int burstBytes() {
        return link.probe == null && lane.takesBursts() ? Lane.BURST_BYTES : 0;
    }

    @Override
    public boolean isPaused() {
        return !lost && standstill.excusesSilence(slot);
    }

    void markLost() {
        lost = true;
        lane.leave();
    }

    boolean isLost() {
        return lost;
    }
}
