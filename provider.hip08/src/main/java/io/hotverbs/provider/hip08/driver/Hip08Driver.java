package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.provider.hip08.abi.DeviceAttributes;
import io.hotverbs.provider.hip08.abi.Doorbell;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.provider.hip08.abi.Registers;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.NumberTable;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One edition's hold on one adapter. */
public final class Hip08Driver implements Driver {

    final Kernel kernel;
    final DeviceAttributes device;
    final NumberTable<Hip08CompletionQueue> completionQueues = new NumberTable<>();
    final NumberTable<Hip08SharedQueue> sharedQueues = new NumberTable<>();
    final NumberTable<Hip08QueuePair> queuePairs = new NumberTable<>();
    final RecordPages records = new RecordPages();

    private final Registers registers;
    private final Set<Feature> features = EnumSet.noneOf(Feature.class);

    /** Uses those of the edition's features that the device has. */
    public Hip08Driver(Kernel kernel, Set<Feature> edition) {
        this.kernel = kernel;
        this.device = kernel.queryDevice();
        if (device.hardwareVersion() != DeviceAttributes.HIP08) {
            throw new VerbsException(
                    EOPNOTSUPP,
                    "the hardware version is 0x%x, and that of a hip08 is 0x100".formatted(device.hardwareVersion()));
        }
        this.registers = kernel.mapRegisters();
        features.addAll(edition);
        features.retainAll(device.features());
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    /** Returns a zeroed record, or null if doorbells of this kind go to the register. */
    @Nullable
    DoorbellRecord newRecord(Feature kind) {
        return has(kind) ? records.allocate() : null;
    }

    void ring(long doorbell) {
        registers.store(Doorbell.OFFSET, doorbell);
    }

    /** Tells the adapter the head of a receive queue, by its record if it has one. */
    void announceHead(int queue, int command, @Nullable DoorbellRecord record, int head) {
        if (record == null) {
            ring(Doorbell.to(queue, command) | Doorbell.HEAD.pack(head));
        } else {
            record.write(DoorbellRecord.HEAD.pack(head));
        }
    }

    @Override
    public long limit(Limit limit) {
        long most = device.limit(limit);
        return switch (limit) {
            case COMPLETION_QUEUE_CAPACITY -> most - 1;
            case SHARED_QUEUES, SHARED_QUEUE_DEPTH -> has(Feature.SHARED_QUEUES) ? most : 0;
            case MEMORY_WINDOWS -> has(Feature.WINDOWS) ? most : 0;
            default -> most;
        };
    }

    @Override
    public boolean supports(Capability capability) {
        return switch (capability) {
            case COMPLETION_CHANNELS, QUEUE_EVENTS, PAIR_COUNTERS -> true;
            case ATOMICS -> has(Feature.ATOMICS);
            case MEMORY_WINDOWS -> has(Feature.WINDOWS);
            case REREGISTRATION -> has(Feature.REREGISTRATION);
            case SHARED_RECEIVE_QUEUES -> has(Feature.SHARED_QUEUES);
            default -> false;
        };
    }

    @Override
    public boolean allowsShards() {
        return true;
    }

    /** A ring offers one entry less than it has, so asking it for just a power of two would give too few. */
    @Override
    public Hip08CompletionQueue createCompletionQueue(int number, int capacity, Rings rings) {
        return createCompletionRing(number, capacity + 1, rings);
    }

    Hip08CompletionQueue createCompletionRing(int number, int entries, Rings rings) {
        var queue = new Hip08CompletionQueue(this, number, Sizing.completionQueue(device, entries), rings);
        completionQueues.put(number, queue);
        return queue;
    }

    @Override
    public Hip08SharedQueue createSharedQueue(SharedQueueSetup setup, Rings rings) {
        var queue = new Hip08SharedQueue(this, setup, Sizing.sharedQueue(device, setup), rings);
        sharedQueues.put(setup.number(), queue);
        return queue;
    }

    @Override
    public Hip08QueuePair createQueuePair(QueuePairSetup setup, Rings rings) {
        var pair = new Hip08QueuePair(this, setup, Sizing.queuePair(device, setup), rings);
        queuePairs.put(setup.number(), pair);
        return pair;
    }

    @Override
    public int progress() {
        return kernel.progress();
    }

    @Override
    public long tick(long nowNs) {
        return kernel.tick(nowNs);
    }
}
