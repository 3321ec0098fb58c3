package io.hotverbs.core.device;

import static io.hotverbs.verbs.Errno.ENOENT;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Link;
import org.jspecify.annotations.Nullable;

/** Moves a device's live objects from one driver to the next: the Prepare, Cut and Retire of a swap, and parking. */
public final class Handover {
    /** What a swap came to. {@code from} is null if the device had no driver. */
    public record Outcome(@Nullable String from, long pauseNs, int queuePairs) {}

    private final ManagedDevice device;

    /** The state of a parked device. */
    private @Nullable Checkpoint parked;

    private volatile @Nullable String format;

    volatile Runnable onEmptied = () -> {};

    Handover(ManagedDevice device) {
        this.device = device;
    }

    /** Returns the format that a successor must read, or null if the device has never had a driver. */
    public @Nullable String format() {
        return format;
    }

    /** Names what to run, under the gate, when the last queue of a parked device is closed and any provider would do. */
    public void onEmptied(Runnable listener) {
        onEmptied = listener;
    }

    /** Moves the device to a new driver. If this throws, the device goes on as it was. */
    public Outcome to(DriverSource source) {
        return device.holdingOffControl(() -> {
            device.requireNotLost();
            Successor successor = SwapStep.PREPARE.run(() -> new Successor(device, source));
            return SwapStep.CUT.run(() -> cut(source, successor));
        });
    }

    private Outcome cut(DriverSource source, Successor successor) {
        Link link = device.card.link();
        DriverSource previous;
        long closedNs;
        long openedNs;
        device.gate.lock();
        try {
            closedNs = System.nanoTime();
            link.setPaused(true);
            device.requireNotLost();
            // Under the gate, because a provider that stops after this check finds the device, and parks it.
            if (source.isWithdrawn()) {
                throw new VerbsException(ENOENT, source.id() + " was stopped meanwhile");
            }
            previous = device.status().source();
            successor.restore(parked == null ? successor.checkpointPredecessor(device.clockNs.getAsLong()) : parked);
            successor.takeOver();
            parked = null;
            format = source.writes();
            device.inventory.dismantleClosed();
        } finally {
            link.setPaused(device.status().state() == DeviceState.PARKED);
            device.gate.unlock();
            openedNs = System.nanoTime();
        }
        device.progress.wake();
        return new Outcome(previous == null ? null : previous.id(), openedNs - closedNs, successor.queuePairs());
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
