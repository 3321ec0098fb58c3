package io.hotverbs.traffic.perf;

import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SendFlags;

/** One queue pair of a measurement. A completion's id is the pair's index, and above that a request's number. */
final class PerfQueuePair {
    static final int INDEX_BITS = 16;

    /** What the requests move. */
    record Buffers(
            MemoryRegion outgoing, MemoryRegion incoming, RemoteRegion peerOutgoing, RemoteRegion peerIncoming) {}

    /** Requests that have been posted, and the latest that is known to have completed. */
    long posted;

    long completed;

    private final QueuePair pair;
    private final int index;
    private final PerfTest test;
    private final long size;
    private final int batchSize;
    private final int depth;
    private final MemoryRegion outgoing;
    private final MemoryRegion incoming;
    private final RemoteRegion target;
    private final SendBatch requests;
    private final ReceiveBatch receives;
    private int owedReceives;

    PerfQueuePair(QueuePair pair, int index, PerfPlan plan, Buffers buffers) {
        this.pair = pair;
        this.index = index;
        test = plan.test();
        size = plan.size();
        batchSize = plan.load().batch();
        depth = Integer.highestOneBit(pair.capacity().sendDepth());
        outgoing = buffers.outgoing();
        incoming = buffers.incoming();
        target =
                test == PerfTest.READ_LAT || test == PerfTest.READ_BW ? buffers.peerOutgoing() : buffers.peerIncoming();
        requests = pair.newSendBatch();
        receives = pair.newReceiveBatch();
        owedReceives = pair.capacity().receiveDepth();
    }

    void onReceived() {
        owedReceives++;
    }

    void postReceives() {
        if (batchSize == 1) {
            while (owedReceives > 0 && pair.receive(index, incoming, 0, size)) {
                owedReceives--;
            }
        } else if (owedReceives >= batchSize) {
            for (; owedReceives > 0; owedReceives--) {
                receives.receive(index).buffer(incoming, 0, size);
            }
            receives.post();
        }
    }

    /** Posts one batch of the test's operation, or returns false if there is no room. Some are signalled anyway, to free the queue. */
    boolean tryPost(boolean signalled) {
        if (posted - completed + batchSize > depth) {
            return false;
        }
        if (batchSize == 1) {
            boolean taken = postOne(idOf(posted + 1), flagsOf(posted + 1, signalled));
            posted += taken ? 1 : 0;
            return taken;
        }
        if (requests.pending() == 0) {
            for (long number = posted + 1; number <= posted + batchSize; number++) {
                add(idOf(number), flagsOf(number, signalled));
            }
        }
        boolean taken = requests.post();
        posted += taken ? batchSize : 0;
        return taken;
    }

    private long idOf(long number) {
        return (number << INDEX_BITS) | index;
    }

    private SendFlags flagsOf(long number, boolean signalled) {
        return signalled || (number & (depth / 2 - 1)) == 0 ? SendFlags.SIGNALED : SendFlags.NONE;
    }

    private boolean postOne(long id, SendFlags flags) {
        return switch (test) {
            case SEND_LAT, SEND_BW -> pair.send(id, outgoing, 0, size, flags);
            case WRITE_LAT, WRITE_BW -> pair.write(id, outgoing, 0, size, target, 0, flags);
            case READ_LAT, READ_BW -> pair.read(id, incoming, 0, size, target, 0, flags);
            case ATOMIC_LAT, ATOMIC_BW -> pair.fetchAndAdd(id, incoming, 0, target, 0, 1, flags);
        };
    }

    private void add(long id, SendFlags flags) {
        switch (test) {
            case SEND_LAT, SEND_BW -> requests.send(id, flags).buffer(outgoing, 0, size);
            case WRITE_LAT, WRITE_BW -> requests.write(id, target, 0, flags).buffer(outgoing, 0, size);
            case READ_LAT, READ_BW -> requests.read(id, target, 0, flags).buffer(incoming, 0, size);
            case ATOMIC_LAT, ATOMIC_BW ->
                requests.fetchAndAdd(id, target, 0, 1, flags).buffer(incoming, 0, size);
        }
    }

    /** Posts the message that ends a run, behind all others, or returns false if there is no room. */
    boolean tryStop() {
        boolean taken = posted - completed < depth
                && pair.sendWithImmediate(idOf(posted + 1), outgoing, 0, 0, 0, SendFlags.SIGNALED.and(SendFlags.FENCE));
        posted += taken ? 1 : 0;
        return taken;
    }
}
