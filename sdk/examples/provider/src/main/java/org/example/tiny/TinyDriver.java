package org.example.tiny;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Creates a card's queues, hands them their packets, and gives them turns on the link. */
final class TinyDriver implements Driver, PacketHandler {
    private static final int PACKETS_PER_ROUND = 64;
    private static final long FULL_LINK_WAIT_NS = 50_000;

    final Host host;
    final Map<Integer, TinyQp> pairs = new HashMap<>();
    final Map<Integer, Completions> completionQueues = new HashMap<>();
    /** The pairs that may have something to send. One that finds the link full keeps its place. */
    final Set<TinyQp> ready = new LinkedHashSet<>();

    private final Link link;

    TinyDriver(Link link, Host host) {
        this.link = link;
        this.host = host;
    }

    @Override
    public long limit(Limit limit) {
        return switch (limit) {
            case PROTECTION_DOMAINS, MEMORY_REGIONS, COMPLETION_QUEUES, QUEUE_PAIRS, QUEUE_DEPTH -> 1024;
            case COMPLETION_QUEUE_CAPACITY -> 1 << 16;
            case MESSAGE_BYTES -> 1 << 30;
            case MTU_BYTES -> Packet.MAX_PAYLOAD;
            case BUFFERS_PER_REQUEST -> Request.MAX_BUFFERS;
            case INLINE_BYTES -> Request.MAX_INLINE;
            case READS_IN_FLIGHT, PORTS, COMPLETION_VECTORS, SERVICE_LEVELS -> 1;
            default -> 0;
        };
    }

    @Override
    public boolean supports(Capability capability) {
        return capability == Capability.PAIR_COUNTERS;
    }

    @Override
    public DriverCompletionQueue createCompletionQueue(int number, int capacity, Rings rings) {
        var queue = new Completions(this, number, capacity, rings);
        completionQueues.put(number, queue);
        return queue;
    }

    @Override
    public DriverQueuePair createQueuePair(QueuePairSetup setup, Rings rings) {
        var pair = new TinyQp(this, setup, rings);
        pairs.put(setup.number(), pair);
        return pair;
    }

    @Override
    public int progress() {
        return link.receive(this, PACKETS_PER_ROUND) + transmit();
    }

    /** Returns how many pairs have sent all that they had. */
    int transmit() {
        int waiting = ready.size();
        ready.removeIf(TinyQp::transmit);
        link.flush();
        return waiting - ready.size();
    }

    @Override
    public long tick(long nowNs) {
        long sleepNs = Long.MAX_VALUE;
        for (TinyQp pair : pairs.values()) {
            sleepNs = Math.min(sleepNs, pair.requester.tick(nowNs));
        }
        // A link does not interrupt when it has room again.
        return ready.isEmpty() ? sleepNs : Math.min(sleepNs, FULL_LINK_WAIT_NS);
    }

    @Override
    public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
        Packet packet =
                Packet.read(buffer.asSlice(offset, length).asByteBuffer()).orElse(null);
        TinyQp pair = packet == null ? null : pairs.get(packet.destination());
        if (packet == null || pair == null) {
            host.counters()[Counter.PACKETS_DROPPED.index()]++;
        } else {
            pair.onPacket(source, packet);
        }
    }

    @Override
    public void onRouteLost(Route route) {
        pairs.values().stream()
                .filter(pair -> pair.isConnectedTo(route.destination()))
                .forEach(pair -> pair.requester.fail(CompletionStatus.RETRY_EXC_ERR));
    }
}
