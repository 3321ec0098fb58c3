package io.hotverbs.core.handle;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.progress.Shard;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

final class ChannelHandle extends Handle implements CompletionChannel {
    private final EventQueue<CompletionQueueHandle> events = new EventQueue<>(Handle::isClosedHandle);

    private final BooleanSupplier hasEvent = events::isReady;
    private final Runnable leaveOtherShards = this::leaveOtherShards;

    /** The shard whose work a caller of {@link #await} is doing. */
    private final AtomicReference<@Nullable Shard> attended = new AtomicReference<>();

    /** A bit for each shard in which one of its queues has been armed. */
    private final AtomicInteger armedShards = new AtomicInteger();

    private volatile @Nullable CompletionQueueHandle lastArmed;

    ChannelHandle(ContextHandle context) {
        super(context, List.of(), Capability.COMPLETION_CHANNELS);
    }

    /** Keeps at most one event for each queue, so that a consumer which arms and never waits does not pile them up. */
    void add(CompletionQueueHandle queue) {
        if (!queue.eventPending.getAndSet(true)) {
            events.add(queue);
            wakeLeader();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    void onArmed(CompletionQueueHandle queue) {
        if (lastArmed != queue) {
            lastArmed = queue;
        }
        int bit = shardBit(queue);
        if ((armedShards.get() & bit) == 0) {
            armedShards.getAndUpdate(bits -> bits | bit);
        }
    }

    @Override
    public Optional<CompletionQueue> await(Duration timeout) throws InterruptedException {
        requireUsable();
        long leftNs = TimeUnit.NANOSECONDS.convert(timeout);
        CompletionQueueHandle likeliest = lastArmed;
        if (leftNs > 0 && likeliest != null && !events.isReady()) {
            long startNs = System.nanoTime();
            attend(device.shards.notifying(likeliest.shard), leftNs);
            leftNs -= System.nanoTime() - startNs;
        }
        if (!events.isReady()) {
            // A swap may have moved the queues to other shards.
            device.shards.onCallerSleeps(armedShards.get() | shardBit(likeliest), 0);
        }
        return events.await(leftNs).map(queue -> {
            queue.eventPending.set(false);
            return queue;
        });
    }

    private int shardBit(@Nullable CompletionQueueHandle queue) {
        return queue == null ? 0 : 1 << device.shards.notifying(queue.shard).index;
    }

    private void attend(Shard shard, long timeoutNs) {
        if (attended.compareAndSet(null, shard)) {
            try {
                shard.waiter.attend(hasEvent, timeoutNs, leaveOtherShards);
            } finally {
                attended.set(null);
            }
        }
    }

    private void leaveOtherShards() {
        device.shards.onCallerSleeps(armedShards.get(), 1 << requireNonNull(attended.get()).index);
    }

    private void wakeLeader() {
        Shard shard = attended.get();
        if (shard != null) {
            shard.waiter.wake();
        }
    }

    @Override
    public void wakeup() {
        events.wakeup();
        wakeLeader();
    }

    @Override
    public SelectableChannel selectable() {
        requireUsable();
        return events.pipe().source();
    }

    @Override
    void onDeviceLost() {
        events.end(slot::lost);
        wakeLeader();
    }

    @Override
    void destroy() {
        events.end(this::closedAlready);
        events.closePipe();
        wakeLeader();
    }

    @Override
    public String toString() {
        return "a completion channel of " + device.card.name();
    }
}
