package io.hotverbs.core.device;

import io.hotverbs.core.driver.DeviceStatus;
import io.hotverbs.core.driver.DriverSlot;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.driver.Fault;
import io.hotverbs.core.handle.DeviceHandle;
import io.hotverbs.core.handle.DeviceParts;
import io.hotverbs.core.handle.PairFailure;
import io.hotverbs.core.handover.Handover;
import io.hotverbs.core.progress.Hold;
import io.hotverbs.core.progress.ProgressThread;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.QueuePairInfo;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.internal.ChannelCounts;
import io.hotverbs.verbs.spi.Card;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** A card with its handles and whichever driver it has now, as the rest of the core sees it. */
public final class ManagedDevice {
    private final DeviceParts parts;
    private final Handover handover;
    private final Runnable whenLost;

    /** {@code whenLost} runs under the gates, so it must only pass the news on. */
    public ManagedDevice(Card card, LongSupplier clockNs, RandomGenerator random, Runnable whenLost) {
        parts = new DeviceParts(
                card, clockNs, random, this::onDriverGone, queues -> handover().regroup(queues));
        this.whenLost = whenLost;
        handover = new Handover(parts, clockNs);
        card.link().onUpOrDown(this::onLinkChanged);
    }

    private void onDriverGone(DeviceState state) {
        parts.shards.dropDrivers();
        parts.inventory.onDriverGone();
        if (state == DeviceState.LOST) {
            parts.inventory.dismantleClosed();
            handover.releaseCardIfLost();
            parts.inventory.onDeviceLost();
            whenLost.run();
        }
    }

    private void onLinkChanged() {
        parts.inventory.raise(card().link().isUp() ? AsyncEvent.Type.PORT_ACTIVE : AsyncEvent.Type.PORT_ERR, 1);
    }

    public Card card() {
        return parts.card;
    }

    public DeviceStatus status() {
        return parts.slot.status();
    }

    public Handover handover() {
        return handover;
    }

    /** See {@link DriverSlot#setRescuer}. Without one, a driver that throws loses the device. */
    public void setRescuer(Consumer<Fault> onFault, Duration patience) {
        parts.slot.setRescuer(onFault, patience);
    }

    /** Parks the device and calls its rescuer, because of what {@code source} {@code did}, if that still drives it. */
    public void reject(DriverSource source, String did) {
        parts.shards.control.gate.run(() -> {
            if (source.equals(status().source())) {
                var _ = parts.slot.onFault(did, null);
            }
        });
    }

    /** See {@link DriverSlot#reportFault}. */
    public void reportFault() {
        parts.slot.reportFault();
    }

    public boolean isRecovering() {
        return parts.slot.isRecovering();
    }

    /** See {@link DriverSlot#stopRecovering}. */
    public void stopRecovering() {
        parts.slot.stopRecovering();
    }

    /** Returns the threads' stays in its shards at this moment. */
    public List<Hold> holds() {
        return parts.shards.holds();
    }

    /** Names who hears of each queue pair that fails, under a gate. */
    public void onPairFailed(Consumer<PairFailure> listener) {
        parts.inventory.onPairFailed = listener;
    }

    /** Returns the device as one more consumer sees it. */
    public DeviceHandle newHandle() {
        return new DeviceHandle(parts);
    }

    public List<QueuePairInfo> queuePairs() {
        return parts.describeQueuePairs();
    }

    public int queuePairCount() {
        return parts.inventory.queuePairCount();
    }

    public Map<Counter, Long> counters() {
        return parts.counters();
    }

    public ChannelCounts channelCounts() {
        return parts.channelCounts;
    }

    /** Returns whether a consumer has it open. */
    public boolean isInUse() {
        return parts.inventory.hasContexts();
    }

    public List<RingView> rings(int queuePair) {
        return parts.rings(queuePair);
    }

    public void resetLink() {
        DriverSlot slot = parts.slot;
        parts.locks.exclusively(() -> {
            slot.requireNotLost();
            if (!slot.isActive()) {
                throw new VerbsException(Errno.EBUSY, card().name() + " has no driver: " + status().reason());
            }
            slot.require(Capability.LINK_RESET);
            parts.shards.active().forEach(shard -> {
                shard.tell(shard.driver()::resetLink);
                shard.progress.onCallerWork();
            });
            return true;
        });
        parts.inventory.raise(AsyncEvent.Type.PORT_ERR, 1);
        onLinkChanged();
    }

    /** Without this, the device works only while a caller posts or polls. */
    public void startProgressThread() {
        parts.shards.startThreads();
    }

    /** Sets how long a thread that has run out of work may poll before it sleeps. */
    public void setLongestPoll(Duration longest) {
        parts.shards.longestPollNs = TimeUnit.NANOSECONDS.convert(longest);
    }

    /** Does one round of work in each shard, as {@link ProgressThread#step} describes. */
    public long step() {
        return parts.shards.all().stream()
                .mapToLong(shard -> shard.progress.step())
                .min()
                .orElseThrow();
    }

    /** Loses the device and waits for its threads to end. After that nothing here touches the link. */
    public void shutDown(String reason) {
        parts.shards.run(() -> parts.slot.lose(reason));
        parts.shards.all().forEach(shard -> shard.progress.join());
    }
}
