package io.hotverbs.core.driver;

import static io.hotverbs.verbs.Errno.EINTR;
import static io.hotverbs.verbs.Errno.ENODEV;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverResources;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says which provider drives a device, or why none does. The status and the limits can be read at any time. They change under all of
 * the device's gates, except that a failure is published at once.
 */
public final class DriverSlot {
    private static final Logger LOG = LoggerFactory.getLogger(DriverSlot.class);

    private final Card card;
    private final Consumer<DeviceState> onDriverGone;
    private final Object statusChange = new Object();

    private volatile DeviceStatus status = new DeviceStatus(DeviceState.UNMATCHED, null, "it has had no provider yet");
    private volatile Limits limits = Limits.NONE;
    private volatile boolean allowsShards;
    private boolean isDismantled;

    /** Null if nobody would find another provider, so that a failure loses the device. */
    private volatile @Nullable Rescuer rescuer;

    /** Whether the device is parked after a fault, and is expected back in a moment. */
    private volatile boolean isRecovering;

    /** Whether the device is parked after a fault, and the failed drivers still have its state. */
    private volatile boolean awaitsSalvage;

    private @Nullable Fault unreported;

    private record Rescuer(Consumer<Fault> onFault, Duration patience) {}

    /** Null unless the driver is that of a real card. */
    private volatile @Nullable DriverResources resources;

    /** {@code onDriverGone} runs under all gates when the device has been parked or lost, and is told which. */
    public DriverSlot(Card card, Consumer<DeviceState> onDriverGone) {
        this.card = card;
        this.onDriverGone = onDriverGone;
    }

    public DeviceStatus status() {
        return status;
    }

    public boolean isLost() {
        return status.state() == DeviceState.LOST;
    }

    public boolean isParked() {
        return status.state() == DeviceState.PARKED;
    }

    /** Returns whether the device is lost, and no shard has a driver any more. It is asked under a gate. */
    public boolean isDismantled() {
        return isDismantled;
    }

    /** Returns those of the present driver, or of the last one. */
    public Limits limits() {
        return limits;
    }

    public void requireNotLost() {
        if (isLost()) {
            throw lost();
        }
    }

    /** Returns what to throw on a lost device. */
    public VerbsException lost() {
        return new VerbsException(ENODEV, card.name() + " is lost: " + status.reason());
    }

    public void require(Capability capability) {
        if (!limits.supports(capability)) {
            throw new VerbsException(EOPNOTSUPP, card.name() + " does not offer " + capability);
        }
    }

    /** Waits until the device is active or lost. The caller must hold no lock of the device. */
    public void awaitDriver() {
        synchronized (statusChange) {
            try {
                while (isParked() || status.state() == DeviceState.UNMATCHED) {
                    statusChange.wait();
                }
            } catch (InterruptedException interrupt) {
                Thread.currentThread().interrupt();
                throw new VerbsException(EINTR, "interrupted while " + card.name() + " was parked", interrupt);
            }
        }
    }

    public boolean isActive() {
        return status.state() == DeviceState.ACTIVE;
    }

    /** Returns whether the present driver, or the last one, {@linkplain Driver#allowsShards allows shards}. */
    public boolean allowsShards() {
        return allowsShards;
    }

    /** Returns null unless the driver is that of a real card. */
    public @Nullable DriverResources resources() {
        return resources;
    }

    public boolean isRealCard() {
        return resources != null;
    }

    public void activate(
            DriverSource source, @Nullable DriverResources newResources, Limits newLimits, boolean withShards) {
        synchronized (statusChange) {
            unreported = null;
        }
        resources = newResources;
        limits = newLimits;
        allowsShards = withShards;
        publish(new DeviceStatus(DeviceState.ACTIVE, source, null));
    }

    public void park(String reason) {
        if (publish(new DeviceStatus(DeviceState.PARKED, null, reason))) {
            dropDriver(DeviceState.PARKED);
        }
    }

    public void lose(String reason) {
        publish(new DeviceStatus(DeviceState.LOST, null, reason));
        dismantle();
    }

    /** Takes the drivers from a device that has been lost, unless that has been done. */
    public void dismantle() {
        if (!isDismantled) {
            isDismantled = true;
            dropDriver(DeviceState.LOST);
        }
    }

    private void dropDriver(DeviceState state) {
        resources = null;
        awaitsSalvage = false;
        card.link().setPaused(state == DeviceState.PARKED);
        onDriverGone.accept(state);
    }

    /** Returns false if the device is lost already, which is final. */
    private boolean publish(DeviceStatus next) {
        synchronized (statusChange) {
            if (isLost()) {
                return false;
            }
            status = next;
            isRecovering &= next.state() == DeviceState.PARKED;
            statusChange.notifyAll();
            return true;
        }
    }

    /**
     * Has a fault park the device instead of losing it.
     *
     * @param onFault is called once for each parking, perhaps under a gate, so it must only pass the news on
     * @param patience how long posts and polls wait for the next driver, before they find the device parked
     */
    public void setRescuer(Consumer<Fault> onFault, Duration patience) {
        rescuer = new Rescuer(onFault, patience);
    }

    public boolean isRecovering() {
        return isRecovering;
    }

    public boolean awaitsSalvage() {
        return awaitsSalvage;
    }

    /** Waits for a while until a recovery is over. The caller must hold no lock of the device. */
    public void awaitRecovery() {
        long untilNs = System.nanoTime() + requireNonNull(rescuer).patience.toNanos();
        synchronized (statusChange) {
            try {
                while (isRecovering && System.nanoTime() - untilNs < 0) {
                    TimeUnit.NANOSECONDS.timedWait(statusChange, untilNs - System.nanoTime());
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Lets callers find the device parked, because no provider can take over at once. */
    public void stopRecovering() {
        synchronized (statusChange) {
            isRecovering = false;
            statusChange.notifyAll();
        }
    }

    /** Parks the device because of what its provider {@code did}, unless it has none. Returns false if nobody would rescue it. */
    public boolean onFault(String did, @Nullable Throwable failure) {
        Rescuer known = rescuer;
        synchronized (statusChange) {
            DriverSource source = status.source();
            if (known != null && source != null && unreported == null) {
                unreported = new Fault(source, did, failure);
                reportFault();
            }
            return known != null && !isLost();
        }
    }

    /** Acts on a fault, if that is still to be done. The thread that met it may have had no stack left, or could start no other. */
    public void reportFault() {
        synchronized (statusChange) {
            Fault fault = unreported;
            try {
                if (fault != null) {
                    awaitsSalvage = isRecovering = !isLost();
                    if (publish(new DeviceStatus(DeviceState.PARKED, null, fault.reason()))) {
                        requireNonNull(rescuer).onFault.accept(fault);
                    }
                    unreported = null;
                }
            } catch (VirtualMachineError _) {
                // The watchdog calls again.
            }
        }
    }

    /** Parks the device because a driver threw. If this returns false the device is lost instead, and {@link #dismantle} must follow. */
    public boolean onDriverFailed(Throwable failure) {
        if (failure instanceof VerbsException gone && gone.errno() == ENODEV) {
            if (publish(new DeviceStatus(DeviceState.LOST, null, gone.reason()))) {
                LOG.warn("{} is lost, because {}", card.name(), PlainText.of(gone.reason()));
            }
            return false;
        }
        if (onFault("failed: " + failure, failure)) {
            return true;
        }
        DriverSource source = status.source();
        // A provider whose bundle is stopped during a rehearsal throws too, and that is not worth an error in the log.
        if (source != null) {
            String reason = new Fault(source, "failed: " + failure, failure).reason();
            if (!source.isWithdrawn()) {
                LOG.error("{} is lost, because {}", card.name(), PlainText.of(reason), failure);
            }
            publish(new DeviceStatus(DeviceState.LOST, null, reason));
        }
        return false;
    }
}
