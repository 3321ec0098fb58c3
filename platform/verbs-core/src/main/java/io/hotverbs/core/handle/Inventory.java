package io.hotverbs.core.handle;

import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.driver.Limits;
import io.hotverbs.core.memory.KeyTable;
import io.hotverbs.core.memory.Numbering;
import io.hotverbs.core.memory.RingStore;
import io.hotverbs.core.progress.Shard;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Host;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that has been created on a device. It changes under the control lock and one gate, or under all gates. */
public final class Inventory {
    final RandomGenerator random;
    final Numbering<DomainHandle> domains;
    final Numbering<CompletionQueueHandle> completionQueues;
    final Numbering<SharedQueueHandle> sharedQueues;
    final Numbering<QueuePairHandle> queuePairs;
    final Numbering<AddressHandleImpl> addressHandles;
    final KeyTable keys;

    /** The queue pairs by the numbers that completions give, which a real card chooses itself. */
    final Numbering<QueuePairHandle> pairsByCardNumber;

    /** The one part that changes without the locks. */
    final Set<ContextHandle> contexts = ConcurrentHashMap.newKeySet();

    /** In order of creation, so that each comes after those that it refers to. */
    final Set<DriverHandle> driverHandles =
            new ConcurrentSkipListSet<>(Comparator.comparingLong(handle -> handle.serial));

    /** Those of {@link #driverHandles} that wait for a driver to destroy them, in order of closing. */
    final Queue<DriverHandle> closedWhileParked = new ArrayDeque<>();

    /** How many queue pairs are in each multicast group. */
    final Map<Gid, Integer> groups = new HashMap<>();

    public final RingStore cardMemory = new RingStore();

    /** The source of the present driver, or of the last one. The rings and any checkpoint are in its format. */
    public volatile @Nullable DriverSource writer;

    /** Runs under a gate when the last queue of a parked device is closed, so that a provider with fewer features would do. */
    public volatile Runnable onEmptied = () -> {};

    /** Hears of each queue pair that fails, under its gate. */
    public volatile Consumer<PairFailure> onPairFailed = _ -> {};

    private long serials;

    Inventory(RandomGenerator random) {
        this.random = random;
        domains = new Numbering<>(Limit.PROTECTION_DOMAINS, random);
        completionQueues = new Numbering<>(Limit.COMPLETION_QUEUES, random);
        sharedQueues = new Numbering<>(Limit.SHARED_QUEUES, random);
        queuePairs = new Numbering<>(Limit.QUEUE_PAIRS, random);
        pairsByCardNumber = new Numbering<>(Limit.QUEUE_PAIRS, random);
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

    /** Returns the pair that a completion names, unless that has been closed. */
    @Nullable
    QueuePairHandle pairOf(CompletionEntry entry) {
        return pairsByCardNumber.get(entry.queuePairNumber);
    }

    /** Returns whether there are queue pairs, and a fault has left none that can be carried on. */
    public boolean areAllPairsSuspect() {
        return queuePairs.size() > 0
                && driverHandles.stream()
                        .filter(QueuePairHandle.class::isInstance)
                        .allMatch(DriverHandle::isSuspect);
    }

    /** Returns whether no driver's state would be lost if the next one started with empty memory. */
    public boolean isIdle() {
        return driverHandles.isEmpty() && !cardMemory.isOnRealCard();
    }

    public boolean hasContexts() {
        return !contexts.isEmpty();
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
        driverHandles.forEach(DriverHandle::onDriverGone);
    }

    /** Takes all objects from their handles after a fault, for a {@link Salvage}. */
    public void setObjectsAside() {
        driverHandles.forEach(DriverHandle::setAside);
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

    /** Called under the gate of a shard whose driver has thrown. Other shards may be creating or closing queues meanwhile. */
    void onDriverFailed(Shard failed) {
        driverHandles.stream().filter(handle -> handle.shard.equals(failed)).forEach(DriverHandle::setAside);
    }

    /** Implements {@link Host#raise}. */
    public void raise(AsyncEvent.Type event, int number) {
        Handle source = switch (event) {
            case CQ_ERR -> {
                CompletionQueueHandle queue = completionQueues.get(number);
                yield queue != null && queue.markOverrun() ? queue : null;
            }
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
}
