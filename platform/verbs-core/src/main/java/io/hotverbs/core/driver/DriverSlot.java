package io.hotverbs.core.driver;

import static io.hotverbs.verbs.Errno.EINTR;
import static io.hotverbs.verbs.Errno.ENODEV;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverResources;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds a device's present driver, and loses the device if that driver throws. The status and the limits can be read
 * at any time. All that touches or changes the driver is called under the device's gate.
 */
public final class DriverSlot {
    private static final Logger LOG = LoggerFactory.getLogger(DriverSlot.class);

    private final Card card;
    private final Consumer<DeviceState> onDriverGone;
    private final Object statusChange = new Object();

    private volatile DeviceStatus status = new DeviceStatus(DeviceState.UNMATCHED, null, "it has had no provider yet");
    private volatile Limits limits = Limits.NONE;
    private @Nullable Driver driver;

    /** Null unless the driver is that of a real card. */
    private @Nullable DriverResources resources;

    /** {@code onDriverGone} runs under the gate when the device has been parked or lost, and is told which. */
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

    public @Nullable Driver driver() {
        return driver;
    }

    public boolean isRealCard() {
        return resources != null;
    }

    public void activate(
            DriverSource source, Driver newDriver, @Nullable DriverResources newResources, Limits newLimits) {
        driver = newDriver;
        resources = newResources;
        limits = newLimits;
        publish(new DeviceStatus(DeviceState.ACTIVE, source, null));
    }

    public void park(String reason) {
        dropDriver(DeviceState.PARKED, reason);
    }

    public void lose(String reason) {
        if (!isLost()) {
            dropDriver(DeviceState.LOST, reason);
        }
    }

    private void dropDriver(DeviceState state, String reason) {
        driver = null;
        resources = null;
        card.link().setPaused(state == DeviceState.PARKED);
        publish(new DeviceStatus(state, null, reason));
        onDriverGone.accept(state);
    }

    private void publish(DeviceStatus next) {
        synchronized (statusChange) {
            status = next;
            statusChange.notifyAll();
        }
    }

    /** Loses the device because its driver threw, and returns what to throw to the caller. */
    public VerbsException driverFailed(Throwable failure) {
        if (failure instanceof VerbsException gone && gone.errno() == ENODEV) {
            LOG.warn("{} is lost, because {}", card.name(), gone.reason());
            lose(gone.reason());
            return lost();
        }
        DriverSource source = status.source();
        String reason = "its provider " + (source == null ? "" : source.id() + " ") + "failed: " + failure;
        // A provider whose bundle is stopped during a rehearsal throws too, and that is not worth an error in the log.
        if (source == null || !source.isWithdrawn()) {
            LOG.error("{} is lost, because {}", card.name(), reason, failure);
        }
        lose(reason);
        return lost();
    }

    /** As {@link #driverFailed}, for a post. A real card may refuse a request with {@code EINVAL}, and goes on. */
    public VerbsException postFailed(Throwable failure) {
        return isRealCard() && failure instanceof VerbsException refusal && refusal.errno() == Errno.EINVAL
                ? refusal
                : driverFailed(failure);
    }

    /** Calls the driver for a control verb. A {@link VerbsException} is a refusal, and any other failure loses the device. */
    public <T> T ask(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException | Error failure) {
            throw failure instanceof VerbsException refusal && refusal.errno() != ENODEV
                    ? refusal
                    : driverFailed(failure);
        }
    }

    /** As {@link #ask}, for a call that returns nothing. */
    public void tell(Runnable call) {
        ask(() -> {
            call.run();
            return true;
        });
    }

    /** Has a real card's driver make something. Returns null on any other card. */
    public <T> @Nullable T onRealCard(Function<DriverResources, T> maker) {
        DriverResources real = resources;
        return real == null ? null : ask(() -> maker.apply(real));
    }
}
