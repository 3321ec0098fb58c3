package io.hotverbs.provider.hip08.adapter;

import io.hotverbs.provider.hip08.abi.DeviceAttributes;
import io.hotverbs.provider.hip08.abi.Doorbell;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.provider.hip08.abi.QueuePairRings;
import io.hotverbs.provider.hip08.abi.Registers;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.transport.Dialect;
import io.hotverbs.transport.Framing;
import io.hotverbs.transport.Transport;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.NumberTable;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import org.jspecify.annotations.Nullable;

/** The card: its queues' contexts, and the register that leads to them. */
public final class Adapter implements Kernel, Registers {

    final Host host;
    final Transport transport;
    final NumberTable<ModelledCompletionQueue> completionQueues = new NumberTable<>();
    final NumberTable<ModelledSharedQueue> sharedQueues = new NumberTable<>();
    final NumberTable<ModelledQueuePair> queuePairs = new NumberTable<>();

    private final CardIdentity identity;

    public Adapter(Card card, Host host) {
        this.host = host;
        this.identity = card.identity();
        this.transport = new Transport(card.link(), host, Dialect.ROCE, Framing.NONE);
    }

    @Override
    public DeviceAttributes queryDevice() {
        return Firmware.describe(identity);
    }

    @Override
    public Registers mapRegisters() {
        return this;
    }

    @Override
    public void store(int offset, long value) {
        int queue = (int) Doorbell.QUEUE.unpack(value);
        ModelledQueue target = switch ((int) Doorbell.COMMAND.unpack(value)) {
            case Doorbell.SEND, Doorbell.RECEIVE -> queuePairs.get(queue);
            case Doorbell.SHARED_RECEIVE -> sharedQueues.get(queue);
            case Doorbell.CONSUMED, Doorbell.ARM -> completionQueues.get(queue);
            default -> null;
        };
        if (offset != Doorbell.OFFSET || target == null) {
            throw new IllegalArgumentException("the store of 0x%x at 0x%x reaches no queue".formatted(value, offset));
        }
        target.ring(value);
    }

    @Override
    public QueueContext createCompletionQueue(
            int number, Ring entries, @Nullable DoorbellRecord record, Runnable onEvent, Rings memory) {
        var queue = new ModelledCompletionQueue(this, number, entries, record, onEvent, memory);
        completionQueues.put(number, queue);
        return queue;
    }

    @Override
    public SharedContext createSharedQueue(
            SharedQueueSetup setup, Ring wqes, Ring indexes, @Nullable DoorbellRecord record, Rings memory) {
        var queue = new ModelledSharedQueue(this, setup, wqes, indexes, record, memory);
        sharedQueues.put(setup.number(), queue);
        return queue;
    }

    @Override
    public PairContext createQueuePair(QueuePairSetup setup, QueuePairRings rings, Runnable onError, Rings memory) {
        var pair = new ModelledQueuePair(this, setup, rings, onError, memory);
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
