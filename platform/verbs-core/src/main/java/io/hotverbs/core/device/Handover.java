package io.hotverbs.core.device;

import static io.hotverbs.verbs.Errno.ENOENT;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Driver;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Moves a device's live objects from one driver to the next: the Prepare, Cut and Retire of a swap, and parking. */
public final class Handover {
    /** What a swap came to. {@code from} is null if the device had no driver. */
    public record Outcome(@Nullable String from, long pauseNs, int queuePairs) {}

    private final ManagedDevice device;

    /** The state of a parked device. */
    private @Nullable Checkpoint parked;

    private int builders;

    volatile Runnable onEmptied = () -> {};

    Handover(ManagedDevice device) {
        this.device = device;
    }

    /** Returns the source of the driver whose state a successor must read, or null if the device has never had one. */
    public @Nullable DriverSource writer() {
        return device.inventory.writer;
    }

    /** Names what to run, under the gate, when the last queue of a parked device is closed and any provider would do. */
    public void onEmptied(Runnable listener) {
        onEmptied = listener;
    }

    /** Moves the device to a new driver. If this throws, the device goes on as it was. */
    public Outcome to(DriverSource source, CardIdentity card, Deadlines deadlines) {
        return device.holdingOffControl(() -> {
            Successor successor = prepare(source, card, deadlines);
            var cut = new Cut(device);
            var previous = new AtomicReference<@Nullable String>();
            Runnable restore = () -> {
                previous.set(currentId());
                restore(source, successor);
            };
            long pauseNs = SwapStep.CUT.run(() ->
                    deadlines.cut().run(() -> cut.run(restore, () -> takeOver(source, successor)), cut::abandon));
            device.progress.wake();
            return new Outcome(previous.get(), pauseNs, successor.queuePairs());
        });
    }

    /** As above, on this thread and for a source that is trusted not to hang. */
    public Outcome to(DriverSource source) {
        return to(source, device.card.identity(), Deadlines.NONE);
    }

    /** Finds out whether a new driver could carry the device's objects, and changes nothing. */
    public Outcome prepareOnly(DriverSource source, CardIdentity card, Deadlines deadlines) {
        return device.holdingOffControl(() ->
                new Outcome(currentId(), 0, prepare(source, card, deadlines).queuePairs()));
    }

    private @Nullable String currentId() {
        DriverSource current = device.status().source();
        return current == null ? null : current.id();
    }

    private Successor prepare(DriverSource source, CardIdentity card, Deadlines deadlines) {
        device.requireNotLost();
        return SwapStep.PREPARE.run(() -> deadlines.step().run(() -> build(source, card)));
    }

    private Successor build(DriverSource source, CardIdentity card) {
        countBuilders(1);
        try {
            device.requireNotLost();
            return new Successor(device, source, ProbedCard.of(device.card, card));
        } finally {
            countBuilders(-1);
        }
    }

    private void countBuilders(int change) {
        device.gate.lock();
        try {
            builders += change;
            releaseCardIfLost();
        } finally {
            device.gate.unlock();
        }
    }

    /** Called under the gate. A successor is built without that, and a real card must stay open until it has been. */
    void releaseCardIfLost() {
        if (builders == 0 && device.status().state() == DeviceState.LOST) {
            device.inventory.cardMemory.clear();
        }
    }

    private void restore(DriverSource source, Successor successor) {
        device.requireNotLost();
        // Under the gate, because a provider that stops after this check finds the device, and parks it.
        if (source.isWithdrawn()) {
            throw new VerbsException(ENOENT, source.id() + " was stopped meanwhile");
        }
        successor.restore(parked == null ? successor.checkpointPredecessor(device.clockNs.getAsLong()) : parked);
    }

    private void takeOver(DriverSource source, Successor successor) {
        device.inventory.writer = source;
        successor.takeOver();
        parked = null;
        device.inventory.dismantleClosed();
    }

    /** Returns the source of the driver, after any cut that is under way. */
    public @Nullable DriverSource settledSource() {
        device.gate.lock();
        try {
            return device.status().source();
        } finally {
            device.gate.unlock();
        }
    }

    /**
     * Parks the device if {@code source} drives it, and returns whether it did. This takes the gate alone, so a
     * stopping bundle never waits for a swap.
     */
    public boolean park(DriverSource source) {
        device.gate.lock();
        try {
            if (!source.equals(device.status().source())) {
                return false;
            }
            // A pair may be closed while there is no driver, so the ACKs for what its owner has seen go out now.
            Driver driver = requireNonNull(device.driver());
            driver.tick(device.clockNs.getAsLong());
            driver.progress();
            DriverHandle[] handles = device.inventory.driverHandles.toArray(DriverHandle[]::new);
            parked = new Checkpoint(handles).take(handles, device.clockNs.getAsLong());
            device.dropDriver(DeviceState.PARKED, "its " + source.whatStopped() + " was stopped");
            return true;
        } catch (RuntimeException | Error failure) {
            var _ = device.driverFailed(failure);
            return false;
        } finally {
            device.gate.unlock();
        }
    }

    /** Loses the device if it has stayed parked since {@code parkedStatus} was its status. */
    @SuppressWarnings("ReferenceEquality") // a later parking may have an equal status
    public void giveUp(ManagedDevice.Status parkedStatus, String reason) {
        device.gate.lock();
        try {
            if (device.status() == parkedStatus && parkedStatus.state() == DeviceState.PARKED) {
                parked = null;
                device.lose(reason);
            }
        } finally {
            device.gate.unlock();
        }
    }
}
