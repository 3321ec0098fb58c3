package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.SharedReceiveQueue;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.SequencedMap;

/** The receives of one queue, which is a pair's own or shared: those still to post, and those that the device holds. */
final class Inbox {
    record Receive(long id, List<Span> buffers) {}

    final Machine machine;
    final boolean shared;
    final int mostBuffers;

    private final Queue<Receive> planned = new ArrayDeque<>();
    private final SequencedMap<Long, Receive> posted = new LinkedHashMap<>();
    private int total;
    private SharedReceiveQueue sharedQueue;
    private ReceiveBatch batch;

    Inbox(Machine machine, boolean shared, Dice dice) {
        this.machine = machine;
        this.shared = shared;
        mostBuffers = machine.within(Limit.BUFFERS_PER_REQUEST, dice.between(1, 3));
    }

    void plan(int length) {
        planned.add(new Receive(total++, machine.memory.allocateScattered(length, mostBuffers)));
    }

    int total() {
        return total;
    }

    /** Creates a pair that receives here. A shared queue is created with its first pair. */
    QueuePair createPair(QueuePairSpec spec, int depth) {
        if (!shared) {
            QueuePair pair =
                    machine.domain.createQueuePair(spec.receiveDepth(depth).receiveBuffers(mostBuffers));
            batch = pair.newReceiveBatch();
            return pair;
        }
        if (sharedQueue == null) {
            sharedQueue = machine.domain.createSharedReceiveQueue(depth, mostBuffers);
            batch = sharedQueue.newReceiveBatch();
        }
        return machine.domain.createQueuePair(spec.sharedReceives(sharedQueue));
    }

    /** Posts the next receive, and returns whether there was one and the queue took it. */
    boolean postNext() {
        Receive receive = planned.peek();
        if (receive == null) {
            return false;
        }
        batch.receive(receive.id);
        receive.buffers.forEach(span -> batch.buffer(machine.region(), span.offset(), span.length()));
        if (!batch.post()) {
            batch.clear();
            return false;
        }
        posted.put(receive.id, planned.remove());
        return true;
    }

    /** Returns the receive that a completion names. Pairs that share a queue may finish theirs in any order. */
    Receive take(long id, Flow flow) {
        Mismatch.require(posted.containsKey(id), flow, "a receive completed that is not posted");
        if (!shared) {
            Mismatch.requireEqual(posted.firstEntry().getKey(), id, flow, "the next receive to complete");
        }
        return posted.remove(id);
    }

    /** Resizes a shared queue to little more than it holds, and returns whether the device can do that. */
    boolean resize(Dice dice) {
        boolean possible = shared && machine.device.supports(Capability.SHARED_RECEIVE_QUEUE_RESIZE);
        if (possible) {
            sharedQueue.resize(posted.size() + dice.between(1, 8));
        }
        return possible;
    }

    /** Requires a shared queue to hold just the receives that have not completed, by filling it up. */
    void requireNoneLost() {
        if (shared) {
            int room = 0;
            while (sharedQueue.receive(0, machine.region(), 0, 0)) {
                room++;
            }
            Mismatch.requireEqual(
                    posted.size(), sharedQueue.depth() - room, machine, "the receives left in a shared queue");
        }
    }

    Collection<Receive> outstanding() {
        return posted.values();
    }
}
