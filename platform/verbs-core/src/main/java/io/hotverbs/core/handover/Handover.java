package io.hotverbs.core.handover;

import static io.hotverbs.verbs.Errno.ENOENT;

import io.hotverbs.core.driver.DeviceStatus;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.handle.DeviceParts;
import io.hotverbs.core.handle.DriverHandle;
import io.hotverbs.core.progress.Shard;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Moves a device's live objects from one driver to the next: the Prepare, Cut and Retire of a swap, and parking. */
public final class Handover {
    /** What a swap came to. {@code from} is null if the device had no driver. */
    public record Outcome(@Nullable String from, long pauseNs, int queuePairs) {}

    private final DeviceParts device;
    private final LongSupplier clockNs;

    /** The state of a parked device. */
    private @Nullable Checkpoint parked;

    /** How many successors are being built. It is more than one if a hung driver has been abandoned. */
    private int builders;

    /** What the card was when its present provider was chosen. */
    private CardIdentity identity;

    public Handover(DeviceParts device, LongSupplier clockNs) {
        this.clockNs = clockNs;
        this.device = device;
        this.identity = device.card.identity();
    }

    /** Returns the source of the driver whose state a successor must read, or null if the device has never had one. */
    public @Nullable DriverSource writer() {
        return device.inventory.writer;
    }

    /** Names what to run, under a gate, when the last queue of a parked device is closed and any provider would do. */
    public void onEmptied(Runnable listener) {
        device.inventory.onEmptied = listener;
    }

    /** Moves the device to a new driver. If this throws, the device goes on as it was. */
    public Outcome to(DriverSource source, CardIdentity card, Deadlines deadlines) {
        return to(source, card, deadlines, 0);
    }

    /**
     * Has one shard serve the link's queues whose bits are set, by a swap to the present provider. It is called under the control lock,
     * and does nothing if the device is parked.
     */
    public void regroup(int queues) {
        DriverSource source = device.slot.status().source();
        try {
            if (source != null) {
                to(source, identity, Deadlines.NONE, queues);
            }
        } catch (VerbsException refusal) {
            if (device.slot.isActive()) {
                throw refusal;
            }
        }
    }

    private Outcome to(DriverSource source, CardIdentity card, Deadlines deadlines, int tie) {
        return device.locks.holdingOffControl(() -> {
            Successor successor = prepare(source, card, deadlines, tie);
            var cut = new Cut(device);
            var previous = new AtomicReference<@Nullable String>();
            Runnable restore = () -> {
                previous.set(currentId());
                restore(source, successor);
            };
            long pauseNs = SwapStep.CUT.run(() ->
                    deadlines.cut().run(() -> cut.run(restore, () -> takeOver(source, successor)), cut::abandon));
            identity = card;
            device.shards.wakeThreads();
            return new Outcome(previous.get(), pauseNs, successor.queuePairs());
        });
    }

    /** As above, on this thread and for a source that is trusted not to hang. */
    public Outcome to(DriverSource source) {
        return to(source, device.card.identity(), Deadlines.NONE);
    }

    /** Finds out whether a new driver could carry the device's objects, and changes nothing. */
    public Outcome prepareOnly(DriverSource source, CardIdentity card, Deadlines deadlines) {
        return device.locks.holdingOffControl(() ->
                new Outcome(currentId(), 0, prepare(source, card, deadlines, 0).queuePairs()));
    }

    private @Nullable String currentId() {
        DriverSource current = device.slot.status().source();
        return current == null ? null : current.id();
    }

    private Successor prepare(DriverSource source, CardIdentity card, Deadlines deadlines, int tie) {
        device.slot.requireNotLost();
        return SwapStep.PREPARE.run(() -> deadlines.step().run(() -> build(source, card, tie)));
    }

    private Successor build(DriverSource source, CardIdentity card, int tie) {
        countBuilders(1);
        try {
            device.slot.requireNotLost();
            return new Successor(device, source, card, tie);
        } finally {
            countBuilders(-1);
        }
    }

    private void countBuilders(int change) {
        device.shards.control.gate.run(() -> {
            builders += change;
            releaseCardIfLost();
        });
    }

    /** Closes a lost real card, unless a successor is still being built on it. It is called under a gate. */
    public void releaseCardIfLost() {
        if (builders == 0 && device.slot.isDismantled()) {
            device.inventory.cardMemory.clear();
        }
    }

    private void restore(DriverSource source, Successor successor) {
        device.slot.requireNotLost();
        // This runs under a gate, so a provider that stops after this check finds the device on it, and parks it.
        if (source.isWithdrawn() && !source.equals(device.slot.status().source())) {
            throw new VerbsException(ENOENT, source.id() + " was stopped meanwhile");
        }
        successor.restore(parked == null ? successor.checkpointPredecessor(clockNs.getAsLong()) : parked);
    }

    private void takeOver(DriverSource source, Successor successor) {
        device.inventory.writer = source;
        successor.takeOver();
        parked = null;
        device.inventory.dismantleClosed();
    }

    /** Returns the source of the driver, after any cut that is under way. */
    public @Nullable DriverSource settledSource() {
        return device.shards.control.gate.call(device.slot::status).source();
    }

    /**
     * Parks the device if {@code source} drives it, and returns whether it did. This takes the gates alone, so a
     * stopping bundle never waits for a swap.
     */
    public boolean park(DriverSource source) {
        device.shards.lockAtOnce();
        try {
            if (!source.equals(device.slot.status().source())) {
                return false;
            }
            // Owed ACKs go out now, because their queue pair may be closed before the next driver could send them.
            device.shards.active().map(Shard::driver).forEach(driver -> {
                driver.tick(clockNs.getAsLong());
                driver.progress();
            });
            List<DriverHandle> handles = device.inventory.driverHandles();
            parked = new Checkpoint(handles).take(handles, clockNs.getAsLong());
            device.slot.park("its " + source.whatStopped() + " was stopped");
            return true;
        } catch (RuntimeException | Error failure) {
            var _ = device.shards.control.driverFailed(failure);
            return false;
        } finally {
            device.shards.unlock();
        }
    }

    /** Loses the device if it has stayed parked since {@code parkedStatus} was its status. */
    @SuppressWarnings("ReferenceEquality") // a later parking may have an equal status
    public void giveUp(DeviceStatus parkedStatus, String reason) {
        device.shards.run(() -> {
            if (device.slot.status() == parkedStatus && parkedStatus.state() == DeviceState.PARKED) {
                parked = null;
                device.slot.lose(reason);
            }
        });
    }
}
