package io.hotverbs.provider.sim;

import io.hotverbs.transport.PsnSpace;
import io.hotverbs.transport.Transport;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.DriverSharedQueue;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.NumberTable;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;

final class SimDriver implements Driver {
    private static final Mtu MTU = Mtu.MTU_4096;

    final Host host;
    final Transport transport;
    final NumberTable<SimSharedQueue> sharedQueues = new NumberTable<>();
    final NumberTable<SimCompletionQueue> completionQueues = new NumberTable<>();
    final NumberTable<SimQueuePair> queuePairs = new NumberTable<>();

    SimDriver(Link link, Host host) {
        this.host = host;
        this.transport = new Transport(link, host, PsnSpace.BITS_24, MTU);
    }

    @Override
    public boolean supports(Capability capability) {
        return capability != Capability.PINNED_MEMORY;
    }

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
            case MTU_BYTES -> MTU.bytes();
            case PORTS, COMPLETION_VECTORS -> 1;
            case SERVICE_LEVELS -> 16;
            case MULTICAST_GROUPS -> 256;
        };
    }

    @Override
    public DriverCompletionQueue createCompletionQueue(int number, int capacity, Rings rings) {
        var queue = new SimCompletionQueue(this, number, capacity, rings);
        completionQueues.put(number, queue);
        return queue;
    }

    @Override
    public DriverSharedQueue createSharedQueue(SharedQueueSetup setup, Rings rings) {
        var queue = new SimSharedQueue(this, setup, rings);
        sharedQueues.put(setup.number(), queue);
        return queue;
    }

    @Override
    public DriverQueuePair createQueuePair(QueuePairSetup setup, Rings rings) {
        var pair = new SimQueuePair(this, setup, rings);
        queuePairs.put(setup.number(), pair);
        return pair;
    }

    @Override
    public int progress() {
        return transport.progress();
    }

    @Override
    public long tick(long nowNs) {
        return transport.tick(nowNs);
    }
}
