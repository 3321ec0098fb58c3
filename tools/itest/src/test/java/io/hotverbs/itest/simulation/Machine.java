package io.hotverbs.itest.simulation;

import static io.hotverbs.itest.simulation.Coverage.Event.COMPLETION_QUEUE_RESIZE;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.admin.QueuePairInfo;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A device with the domain, completion queues and region that a program uses on it. */
final class Machine {
    private static final int COMPLETION_CAPACITY = 256;

    final Device device;
    final Scale scale;
    final ProtectionDomain domain;

    // Sends and receives have different queues, because a failed completion does not say which it is.
    final List<CompletionQueue> sendCompletions;
    final List<CompletionQueue> receiveCompletions;

    final Memory memory;

    final SimulatedDevice simulated;
    final SimulatedLink link;
    private final ManagedDevice managed;
    private final Context context;
    private final Dice dice;
    private final Coverage coverage;
    private MemoryRegion region;

    Machine(
            String name,
            Provider provider,
            CardIdentity identity,
            Scale scale,
            Network network,
            Dice dice,
            Coverage coverage) {
        this.scale = scale;
        this.dice = dice;
        this.coverage = coverage;
        int swapSpacing = scale == Scale.SMALL ? 1 : 4;
        simulated = new SimulatedDevice(name, provider, identity, scale, swapSpacing, network, dice, coverage);
        link = simulated.link;
        managed = simulated.managed;
        device = simulated.device;
        context = device.open();
        domain = context.createProtectionDomain();
        sendCompletions = newCompletionQueues(context);
        receiveCompletions = newCompletionQueues(context);
        memory = new Memory(dice, scale);
    }

    private List<CompletionQueue> newCompletionQueues(Context context) {
        return Stream.generate(() -> context.createCompletionQueue(COMPLETION_CAPACITY))
                .limit(dice.oneOf(1, 3, 5))
                .toList();
    }

    /** Creates a pair on completion queues that it may or may not share with others. That decides its shard. */
    @SuppressWarnings("ReferenceEquality") // only a swap publishes a new status, and it may be an equal one
    QueuePair createPair(QueuePairType type, Function<QueuePairSpec, QueuePair> create) {
        Object statusBefore = managed.status();
        QueuePair pair =
                create.apply(QueuePairSpec.of(type, dice.oneOf(sendCompletions), dice.oneOf(receiveCompletions)));
        coverage.countIf(link.queueOf(pair.number()) > 0, Coverage.Event.SEVERAL_SHARDS);

        coverage.countIf(managed.status() != statusBefore, Coverage.Event.SHARDS_JOINED);
        return pair;
    }

    /** Registers the memory, once the program has laid it out. */
    void register() {
        Set<Access> rights = EnumSet.of(Access.LOCAL_WRITE);
        rights.addAll(List.of(remoteRights()));
        if (device.supports(Capability.MEMORY_WINDOWS)) {
            rights.add(Access.WINDOW_BIND);
        }
        MemorySegment bytes = memory.materialize();
        long address = SimulatedDevice.addressOf(bytes);
        region = domain.registerAt(address, bytes, rights.toArray(Access[]::new));
    }

    MemoryRegion region() {
        return region;
    }

    Access[] remoteRights() {
        return device.supports(Capability.ATOMICS)
                ? new Access[] {Access.REMOTE_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC}
                : new Access[] {Access.REMOTE_WRITE, Access.REMOTE_READ};
    }

    /** Returns {@code wish}, or the device's limit if that is lower. */
    int within(Limit limit, int wish) {
        return (int) Math.min(wish, device.limit(limit));
    }

    /** Returns the queue pairs that have had {@code QP_FATAL} since the last call. */
    Set<Object> takeFatalEvents() {
        Set<Object> pairs = new HashSet<>();
        try {
            for (var event = context.awaitEvent(Duration.ZERO);
                    event.isPresent();
                    event = context.awaitEvent(Duration.ZERO)) {
                if (event.get().type() == AsyncEvent.Type.QP_FATAL) {
                    pairs.add(event.get().source());
                }
            }
        } catch (InterruptedException interrupt) {
            throw new AssertionError(interrupt);
        }
        return pairs;
    }

    Set<Harm> harmsTo(QueuePair pair) {
        return link.harmsTo(pair.number());
    }

    void requireNothingMapped() {
        for (QueuePairInfo pair : scale == Scale.SMALL ? List.<QueuePairInfo>of() : managed.queuePairs()) {
            RingView context = managed.rings(pair.number()).getLast();
            Mismatch.require(Set.copyOf(context.summary().values()).equals(Set.of("0")), this, "it keeps " + context);
        }
    }

    void resizeCompletionQueues() {
        if (device.supports(Capability.COMPLETION_QUEUE_RESIZE)) {
            Stream.concat(sendCompletions.stream(), receiveCompletions.stream())
                    .forEach(queue -> queue.resize(dice.between(COMPLETION_CAPACITY, 2 * COMPLETION_CAPACITY)));
            coverage.count(COMPLETION_QUEUE_RESIZE);
        }
    }

    @Override
    public String toString() {
        return device.name();
    }
}
