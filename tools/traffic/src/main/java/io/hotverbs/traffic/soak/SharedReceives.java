package io.hotverbs.traffic.soak;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;

import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.SharedReceiveQueue;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;

/** The receives that all queue pairs of one side share. A receive's id is its slot. */
final class SharedReceives {

    final SharedReceiveQueue queue;

    private final MemoryRegion region;
    private final ReceiveBatch batch;
    private final long slotBytes;

    SharedReceives(ProtectionDomain domain, int slots, long maxLength) {
        queue = domain.createSharedReceiveQueue(slots, 2);
        slotBytes = Flow.slotBytesFor(maxLength);
        region = domain.allocate(slots * slotBytes, LOCAL_WRITE);
        batch = queue.newReceiveBatch();
        LongStream.range(0, slots).forEach(this::add);
    }

    /** Returns what a receive has brought. It stays there until the next {@link #refill}. */
    MemorySegment take(long id) {
        add(id);
        return region.memory().asSlice(id * slotBytes, slotBytes);
    }

    private void add(long id) {
        long at = id * slotBytes;
        batch.receive(id).buffer(region, at, Flow.HEADER).buffer(region, at + Flow.HEADER, slotBytes - Flow.HEADER);
    }

    void refill() {
        if (batch.pending() > 0) {
            batch.post();
        }
    }
}
