package io.hotverbs.traffic.perf;

import io.hotverbs.traffic.PerfTest;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SendFlags;

/** One queue pair of a measurement. A completion's id is the pair's index, and above that a request's number. */
final class PerfQueuePair {
    static final int INDEX_BITS = 16;

    /** More requests than any run posts. Times the number of queue pairs, it still fits a long. */
    static final long NO_LIMIT = Long.MAX_VALUE >> INDEX_BITS;

    final QueuePair pair;

    /** How many requests have been posted. */
    long posted;

    private final int index;
    private final PerfTest test;
    private final long size;
    private final int batchSize;
    private final boolean comparesAndSwaps;
    private final int depth;
    private final int signalMask;
    private final MemoryRegion outgoing;
    private final MemoryRegion incoming;
    private final SendBatch requests;
    private final ReceiveBatch receives;
    private RemoteRegion target = new RemoteRegion(0, 0, 0);
    private int owedReceives;
    private long completed;
    private long limit = NO_LIMIT;

    /** The last request that the send queue's depth and the limit both allow now. */
    private long lastAllowed;

    PerfQueuePair(QueuePair pair, int index, PerfSetup setup, MemoryRegion outgoing, MemoryRegion incoming) {
        this.pair = pair;
        this.index = index;
        this.outgoing = outgoing;
        this.incoming = incoming;
        test = setup.test();
        size = setup.size();
        batchSize = setup.batch();
        comparesAndSwaps = setup.comparesAndSwaps();
        depth = setup.exactDepths()
                ? setup.sendDepth()
                : Integer.highestOneBit(pair.capacity().sendDepth());
        signalMask = Integer.highestOneBit(Math.max(1, depth / 2)) - 1;
        lastAllowed = depth;
        requests = pair.newSendBatch();
        receives = pair.newReceiveBatch();
        owedReceives =
                setup.exactDepths() ? setup.receiveDepth() : pair.capacity().receiveDepth();
    }

    /** Connects to a peer, whose memory the WRITEs, READs or atomics then go to, and fills the receive queue. */
    void connect(Endpoint peer, QueuePairAttributes attributes, RemoteRegion memory) {
        pair.connect(peer, attributes);
        target = memory;
        postReceives();
    }

    /** Lets only this many more requests be posted. */
    void limitTo(long more) {
        limit = posted + more;
        onCompleted(completed);
    }

    /** Notes that all requests up to this number have completed. */
    void onCompleted(long number) {
        completed = number;
        lastAllowed = Math.min(number + depth, limit);
    }

    boolean isIdle() {
        return completed == posted;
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

    /** Posts one batch of the test's operation, or returns false if there is no room. At least two requests per queue length are signalled, to free their slots. */
    boolean tryPost(boolean signalled) {
        if (posted + batchSize > lastAllowed) {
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
        return signalled || (number & signalMask) == 0 ? SendFlags.SIGNALED : SendFlags.NONE;
    }

    private boolean postOne(long id, SendFlags flags) {
        return switch (test) {
            case SEND_LAT, SEND_BW -> pair.send(id, outgoing, 0, size, flags);
            case WRITE_LAT, WRITE_BW -> pair.write(id, outgoing, 0, size, target, 0, flags);
            case READ_LAT, READ_BW -> pair.read(id, incoming, 0, size, target, 0, flags);
            case ATOMIC_LAT, ATOMIC_BW ->
                comparesAndSwaps
                        ? pair.compareAndSwap(id, incoming, 0, target, 0, 0, 0, flags)
                        : pair.fetchAndAdd(id, incoming, 0, target, 0, 1, flags);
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
        boolean taken = posted < lastAllowed
                && pair.sendWithImmediate(idOf(posted + 1), outgoing, 0, 0, 0, SendFlags.SIGNALED.and(SendFlags.FENCE));
        posted += taken ? 1 : 0;
        return taken;
    }
}
