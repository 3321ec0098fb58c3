package io.hotverbs.core.handle;

import io.hotverbs.core.driver.DriverSlot;
import io.hotverbs.core.progress.Shards;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.verbs.spi.Route;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the shard of a new queue pair. A pair must be in one shard with the queues that it uses. If other pairs use those already, it
 * joins them. Otherwise it goes to the shard with the fewest pairs and takes its queues along, so threads with queues of their own end
 * up apart. Everything here runs under the control lock, and does nothing on a device that has no driver.
 */
final class Placement {
    private static final int FIRST_QUEUE = 1;

    private final Shards shards;
    private final DriverSlot slot;
    private final IntConsumer regroup;

    /** {@code regroup} has one shard serve the queues whose bits it is given. */
    Placement(Shards shards, DriverSlot slot, IntConsumer regroup) {
        this.shards = shards;
        this.slot = slot;
        this.regroup = regroup;
    }

    /** Brings the queues into one shard, and returns the link's queue for a pair that uses them. */
    int place(QueuePairType type, List<DriverHandle> used) {
        int ties = tiesOf(type, used.stream().filter(Handle::isUsed));
        int queue = ties == 0 ? shards.leastLoadedQueue() : Integer.numberOfTrailingZeros(ties);
        join(ties);
        used.stream()
                .filter(handle -> !handle.isUsed() && handle.linkQueue != queue)
                .forEach(handle -> shards.run(() -> handle.moveToLinkQueue(queue)));
        return queue;
    }

    /** Returns the link's queues that a pair needs in its shard. Address handles lead through the first, except on a real card. */
    int tiesOf(QueuePairType type, Stream<DriverHandle> used) {
        boolean needsFirst = type == QueuePairType.UD && !slot.isRealCard();
        return used.mapToInt(handle -> 1 << handle.linkQueue).reduce(needsFirst ? FIRST_QUEUE : 0, (a, b) -> a | b);
    }

    /** Returns the link's queues that a pair needs in its shard to use a route. */
    int tiesOf(@Nullable Route route) {
        return route != null && shards.queue(0) instanceof MultiQueueLink link && link.isOnFirstQueue(route)
                ? FIRST_QUEUE
                : 0;
    }

    void join(int queues) {
        if (!shards.areTogether(queues)) {
            regroup.accept(queues);
        }
    }
}
