package io.hotverbs.core.handle;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.driver.Limits;
import io.hotverbs.core.memory.Counts;
import io.hotverbs.core.memory.KeyTable;
import io.hotverbs.core.memory.Numbering;
import io.hotverbs.core.memory.RingStore;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that has been created on a device, which is also what its driver may ask about. It changes only under both locks. */
public final class Inventory implements Host {
    final RandomGenerator random;
    final Numbering<DomainHandle> domains;
    final Numbering<CompletionQueueHandle> completionQueues;
    final Numbering<SharedQueueHandle> sharedQueues;
    final Numbering<QueuePairHandle> queuePairs;
    final Numbering<AddressHandleImpl> addressHandles;
    final KeyTable keys;

    /** The one part that changes without the locks. */
    final Set<ContextHandle> contexts = ConcurrentHashMap.newKeySet();

    /** In order of creation, so that each comes after those that it refers to. */
    final Set<DriverHandle> driverHandles = new LinkedHashSet<>();

    /** Those of {@link #driverHandles} that wait for a driver to destroy them, in order of closing. */
    final Queue<DriverHandle> closedWhileParked = new ArrayDeque<>();

    /** How many queue pairs are in each multicast group. */
    final Map<Gid, Integer> groups = new HashMap<>();

    /** What belongs to no queue pair, or to one that has been closed. */
    final Counts counts = new Counts();

    public final RingStore cardMemory = new RingStore();

    /** The source of the present driver, or of the last one. The rings and any checkpoint are in its format. */
    public volatile @Nullable DriverSource writer;

    /** Runs under the gate when the last queue of a parked device is closed, so that a provider with fewer features would do. */
    public volatile Runnable onEmptied = () -> {};

    private long serials;

    Inventory(RandomGenerator random) {
        this.random = random;
        domains = new Numbering<>(Limit.PROTECTION_DOMAINS, random);
        completionQueues = new Numbering<>(Limit.COMPLETION_QUEUES, random);
        sharedQueues = new Numbering<>(Limit.SHARED_QUEUES, random);
        queuePairs = new Numbering<>(Limit.QUEUE_PAIRS, random);
        addressHandles = new Numbering<>(Limit.ADDRESS_HANDLES, random);
        keys = new KeyTable(random);
    }

    long nextSerial() {
        return serials++;
    }

    /** Returns the handles that have an object in the driver, each after those that it refers to. */
    public List<DriverHandle> driverHandles() {
        return List.copyOf(driverHandles);
    }

    public int queuePairCount() {
        return queuePairs.size();
    }

    /** Refuses a provider that lacks a capability which one of the handles uses. */
    public void requireFeatures(Limits limits, String provider) {
        Stream.concat(contexts.stream().flatMap(context -> context.handles.stream()), closedWhileParked.stream())
                .forEach(handle -> handle.requireFeatures(limits, provider));
    }

    public void onDriverGone() {
        driverHandles.forEach(handle -> handle.repoint(null));
    }

    public void onDeviceLost() {
        contexts.forEach(ContextHandle::onDeviceLost);
    }

    /** Destroys the queues that were closed while the device was parked. */
    public void dismantleClosed() {
        while (!closedWhileParked.isEmpty()) {
            closedWhileParked.remove().dismantle();
        }
    }

    Counts totals() {
        var totals = new Counts();
        totals.add(counts.values);
        driverHandles.stream()
                .filter(QueuePairHandle.class::isInstance)
                .forEach(pair -> totals.add(pair.rings.counters()));
        return totals;
    }

    @Override
    public @Nullable Mapping translate(int key, int domain, int queuePair, long address, long length, int access) {
        return keys.translate(key, domain, queuePair, address, length, access);
    }

    @Override
    public boolean invalidate(int key, int domain, int queuePair) {
        return keys.invalidateForPeer(key, domain, queuePair);
    }

    @Override
    public CompletionStatus changeKey(WorkRequest request, int domain, int queuePair) {
        return keys.change(request, domain, queuePair);
    }

    @Override
    public @Nullable Route route(int addressHandle) {
        AddressHandleImpl handle = addressHandles.get(addressHandle);
        return handle == null ? null : handle.route;
    }

    @Override
    public Resource domainResource(int domain) {
        return requireNonNull(domains.get(domain)).resource();
    }

    @Override
    public @Nullable Resource addressResource(int addressHandle) {
        AddressHandleImpl handle = addressHandles.get(addressHandle);
        return handle == null ? null : handle.resource;
    }

    @Override
    public void raise(AsyncEvent.Type event, int number) {
        Handle source = switch (event) {
            case CQ_ERR -> completionQueues.get(number);
            case SRQ_LIMIT_REACHED, SRQ_ERR -> sharedQueues.get(number);
            case QP_FATAL, QP_REQ_ERR, QP_ACCESS_ERR, COMM_EST, SQ_DRAINED, QP_LAST_WQE_REACHED ->
                queuePairs.get(number);
            case PORT_ACTIVE, PORT_ERR, GID_CHANGE -> {
                contexts.forEach(context -> context.raise(event, number));
                yield null;
            }
            case DEVICE_FATAL -> throw new IllegalArgumentException(event + " is not a driver's to raise");
        };
        if (source != null) {
            source.context.raise(event, source);
        }
    }

    @Override
    public void notifyCompletion(int completionQueue) {
        CompletionQueueHandle queue = completionQueues.get(completionQueue);
        if (queue != null) {
            queue.notifyChannel();
        }
    }

    @Override
    public long[] counters() {
        return counts.values;
    }

    @Override
    public Rings cardMemory() {
        return cardMemory;
    }

    @Override
    public @Nullable String format() {
        DriverSource source = writer;
        return source == null ? null : source.writes();
    }
}
