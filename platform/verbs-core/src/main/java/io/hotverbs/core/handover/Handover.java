package io.hotverbs.core.handover;

import static io.hotverbs.verbs.Errno.ENOENT;
import static java.util.Objects.requireNonNull;

import io.hotverbs.core.driver.DeviceStatus;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.handle.DeviceParts;
import io.hotverbs.core.handle.DriverHandle;
import io.hotverbs.core.handle.Salvage;
import io.hotverbs.core.progress.Shard;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a device's live objects from one driver to the next: the Prepare, Cut and Retire of a swap, and parking, also after a fault. */
public final class Handover {
    private static final Logger LOG = LoggerFactory.getLogger(Handover.class);

    /** The JVM compiles a method after 200 calls. */
    private static final int CUTS_TO_COMPILE = 256;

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

    /** Returns the source of the present driver or the last, or null if the device has never had one. */
    public @Nullable DriverSource writer() {
        return device.inventory.writer;
    }

    /** Returns whether the device has no state that a successor must be able to read. */
    public boolean isIdle() {
        return device.inventory.isIdle();
    }

    /** Runs an action while no queue is created or closed, and the device moves to no driver but by that action. */
    public <T> T exclusively(Supplier<T> action) {
        return device.locks.holdingOffControl(action);
    }

    /** Names what to run, under a gate, when the last queue of a parked device is closed and any provider would do. */
    public void onEmptied(Runnable listener) {
        device.inventory.onEmptied = listener;
    }

    /** Moves the device to a new driver. If this throws, the device goes on as it was. */
    public Outcome to(DriverSource source, CardIdentity card, Deadlines deadlines) {
        return to(source, card, deadlines, 0, false);
    }

    /** As {@link #to}, for a parked device whose state the new driver cannot take over. Every queue pair goes to the error state. */
    public Outcome afresh(DriverSource source, CardIdentity card, Deadlines deadlines) {
        return to(source, card, deadlines, 0, true);
    }

    /**
     * Has one shard serve the link's queues whose bits are set, by a swap to the present provider. It is called under the control lock,
     * and does nothing if the device is parked.
     */
    public void regroup(int queues) {
        DriverSource source = device.slot.status().source();
        try {
            if (source != null) {
                to(source, identity, Deadlines.NONE, queues, false);
            }
        } catch (VerbsException refusal) {
            if (device.slot.isActive()) {
                throw refusal;
            }
        }
    }

    private Outcome to(DriverSource source, CardIdentity card, Deadlines deadlines, int tie, boolean afresh) {
        return device.locks.holdingOffControl(() -> {
            salvage(deadlines.cut());
            Successor successor = prepare(source, card, deadlines, tie, afresh);
            var cut = new Cut(device);
            var previous = new AtomicReference<@Nullable String>();
            Runnable restore = () -> {
                previous.set(currentId());
                restore(source, successor);
            };
            long pauseNs;
            try {
                pauseNs = SwapStep.CUT.run(() ->
                        deadlines.cut().run(() -> cut.run(restore, () -> takeOver(source, successor)), cut::abandon));
            } catch (VerbsException failure) {
                if (!cut.hasTakenOver()) {
                    successor.abandon();
                }
                throw failure;
            }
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
        return device.locks.holdingOffControl(() -> new Outcome(
                currentId(), 0, prepare(source, card, deadlines, 0, false).queuePairs()));
    }

    /** Runs the code of a cut until the JVM compiles it, and changes nothing. Traffic waits meanwhile, so this is for a scratch card. */
    public void warmUp(DriverSource source, CardIdentity card) {
        Successor successor = exclusively(() -> prepare(source, card, Deadlines.NONE, 0, false));
        device.shards.run(() -> {
            try {
                for (int i = 0; i < CUTS_TO_COMPILE; i++) {
                    successor.restore(successor.checkpointPredecessor(clockNs.getAsLong()));
                }
            } catch (RuntimeException refusal) {
                LOG.debug("{} restores an object only once, as it may", source.id(), refusal);
            }
        });
    }

    private @Nullable String currentId() {
        DriverSource current = device.slot.status().source();
        return current == null ? null : current.id();
    }

    private Successor prepare(DriverSource source, CardIdentity card, Deadlines deadlines, int tie, boolean afresh) {
        device.slot.requireNotLost();
        DriverSource writer = writer();
        boolean startsAfresh = afresh || (writer != null && isIdle() && !source.reads(writer));
        if (writer != null && !startsAfresh && !source.reads(writer)) {
            throw SwapStep.PREPARE.refusal(
                    Errno.EOPNOTSUPP, source.id() + " cannot read the state that " + writer.id() + " has written");
        }
        return SwapStep.PREPARE.run(() ->
                deadlines.step().runUnless(device.slot::awaitsSalvage, () -> build(source, card, tie, startsAfresh)));
    }

    private Successor build(DriverSource source, CardIdentity card, int tie, boolean startsAfresh) {
        countBuilders(1);
        try {
            device.slot.requireNotLost();
            return new Successor(device, source, card, tie, startsAfresh);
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
        if (device.slot.awaitsSalvage()) {
            throw new VerbsException(
                    Errno.EBUSY, "meanwhile " + device.slot.status().reason());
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
    public boolean park(DriverSource source, Deadline deadline) {
        device.shards.lockAtOnce();
        try {
            if (!source.equals(device.slot.status().source())) {
                return false;
            }
            parked = deadline.run(this::takeLastCheckpoint);
            device.slot.park("its " + source.whatStopped() + " was stopped");
            return true;
        } catch (RuntimeException | Error failure) {
            boolean hangs = failure instanceof VerbsException refusal && refusal.errno() == Errno.ETIMEDOUT;
            for (Shard shard : device.shards.all()) {
                shard.hasThrown = true;
                if (hangs) {
                    shard.fence.close();
                }
            }
            device.shards.control.driverFailedQuietly(failure);
            return false;
        } finally {
            device.shards.unlock();
        }
    }

    /** As above, for a source that is trusted not to hang. */
    public boolean park(DriverSource source) {
        return park(source, Deadline.NONE);
    }

    private Checkpoint takeLastCheckpoint() {
        // Owed ACKs go out now, because their queue pair may be closed before the next driver could send them.
        device.shards.active().map(Shard::driver).forEach(driver -> {
            driver.tick(clockNs.getAsLong());
            driver.progress();
        });
        List<DriverHandle> handles = device.inventory.driverHandles();
        return new Checkpoint(handles).take(handles, clockNs.getAsLong());
    }

    /** After a fault, takes from the drivers what can be trusted and lets go of them. The device is then parked like any other. */
    public void salvage(Deadline deadline) {
        var _ = device.locks.holdingOffControl(
                () -> device.slot.awaitsSalvage() && device.shards.call(() -> salvageUnderGates(deadline)));
    }

    private boolean salvageUnderGates(Deadline deadline) {
        if (!device.slot.awaitsSalvage()) {
            return false;
        }
        device.card.link().setPaused(true);
        device.inventory.setObjectsAside();
        List<DriverHandle> handles = device.inventory.driverHandles();
        var salvage = new Salvage(handles);
        try {
            parked = deadline.run(() -> new Checkpoint(handles).take(salvage.examine(), clockNs.getAsLong()));
            salvage.apply();
        } catch (RuntimeException | Error failure) {
            LOG.warn("No state of {} can be saved", device.card.name(), failure);
            parked = new Checkpoint(List.of());
            new Salvage(handles).trustNothing().apply();
        }
        device.shards.all().forEach(shard -> shard.fence.close());
        device.slot.park(requireNonNull(device.slot.status().reason()));
        return true;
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
