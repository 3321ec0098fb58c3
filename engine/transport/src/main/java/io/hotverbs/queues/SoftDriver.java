package io.hotverbs.queues;

import io.hotverbs.transport.Transport;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.DriverSharedQueue;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.NumberTable;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;

/** A driver whose queues are plain arrays in front of the transport. */
public abstract class SoftDriver implements Driver {

    final Host host;
    protected final Transport transport;
    final NumberTable<SoftSharedQueue> sharedQueues = new NumberTable<>();
    final NumberTable<SoftCompletionQueue> completionQueues = new NumberTable<>();
    final NumberTable<SoftQueuePair> queuePairs = new NumberTable<>();

    protected SoftDriver(Host host, Transport transport) {
        this.host = host;
        this.transport = transport;
    }

    /** Returns what is particular about a new pair. */
    protected abstract Quirks quirksOf(QueuePairSetup setup);

    @Override
    public long limit(Limit limit) {
        return switch (limit) {
            case PROTECTION_DOMAINS, COMPLETION_QUEUES, QUEUE_PAIRS, SHARED_QUEUES, MEMORY_WINDOWS, ADDRESS_HANDLES ->
                1 << 16;
            case MEMORY_REGIONS -> 1 << 18;
            case COMPLETION_QUEUE_CAPACITY -> 1 << 22;
            case QUEUE_DEPTH, SHARED_QUEUE_DEPTH -> 1 << 15;
            case BUFFERS_PER_REQUEST -> 32;
            case INLINE_BYTES -> 1024;
            case READS_IN_FLIGHT -> Transport.MAX_READS_IN_FLIGHT;
            case MESSAGE_BYTES -> Transport.MAX_MESSAGE_BYTES;
            case MTU_BYTES -> Mtu.MTU_4096.bytes();
            case PORTS, COMPLETION_VECTORS, PARTITION_KEYS -> 1;
            case SERVICE_LEVELS, GID_SLOTS -> 16;
            case MULTICAST_GROUPS -> 256;
            default -> 0;
        };
    }

    @Override
    public boolean supports(Capability capability) {
        return switch (capability) {
            case ATOMICS,
                    UNRELIABLE_CONNECTED,
                    DATAGRAMS,
                    MULTICAST,
                    SHARED_RECEIVE_QUEUES,
                    SHARED_RECEIVE_QUEUE_RESIZE,
                    COMPLETION_QUEUE_RESIZE,
                    COMPLETION_CHANNELS,
                    QUEUE_EVENTS,
                    MEMORY_WINDOWS,
                    FAST_REGISTRATION,
                    REREGISTRATION,
                    SEND_QUEUE_DRAIN,
                    PAIR_COUNTERS -> true;
            default -> false;
        };
    }

    @Override
    public final DriverCompletionQueue createCompletionQueue(int number, int capacity, Rings rings) {
        var queue = new SoftCompletionQueue(this, number, capacity, rings);
        completionQueues.put(number, queue);
        return queue;
    }

    @Override
    public final DriverSharedQueue createSharedQueue(SharedQueueSetup setup, Rings rings) {
        var queue = new SoftSharedQueue(this, setup, rings);
        sharedQueues.put(setup.number(), queue);
        return queue;
    }

    @Override
    public final DriverQueuePair createQueuePair(QueuePairSetup setup, Rings rings) {
        var pair = new SoftQueuePair(this, setup, rings, quirksOf(setup));
        queuePairs.put(setup.number(), pair);
        return pair;
    }

    @Override
    public final int progress() {
        return transport.progress();
    }

    @Override
    public final long tick(long nowNs) {
        return transport.tick(nowNs);
    }
}
