package io.hotverbs.core.device;

import static io.hotverbs.verbs.Errno.EINTR;
import static io.hotverbs.verbs.Errno.ENODEV;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;
import static io.hotverbs.verbs.Errno.ETIMEDOUT;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.ConnectionManager;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverResources;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A card with whichever driver it has now.
 *
 * <p>It has two locks. The {@link Gate} guards the driver and all that traffic touches. The control lock, taken first,
 * guards the set of objects, so that a swap can hold off their creation while data still flows.
 */
public final class ManagedDevice {
    private static final Logger LOG = LoggerFactory.getLogger(ManagedDevice.class);
    private static final long CONTROL_DEADLINE_SECONDS = 30;

    /** Reading the clock costs as much as an empty round, so callers' rounds run the timers only now and then. */
    private static final int ROUNDS_PER_TICK = 256;

    /** The state, with its reason unless it is active, and the source of the driver while there is one. */
    public record Status(
            DeviceState state,
            @Nullable DriverSource source,
            @Nullable String reason) {}

    final Card card;
    final Gate gate = new Gate();
    final Inventory inventory;
    final LongSupplier clockNs;
    final ProgressThread progress = new ProgressThread(this);

    /** For a post of one request, used under the gate. */
    final WorkRequest request = new WorkRequest();

    final WorkRequest[] loneRequest = {request};

    private final ReentrantLock controlLock = new ReentrantLock();
    private final Object statusChange = new Object();
    private final Runnable onLost;
    private final Handover handover = new Handover(this);

    private volatile Status status = new Status(DeviceState.UNMATCHED, null, "it has had no provider yet");
    private volatile Limits limits = Limits.NONE;
    private @Nullable Driver driver;

    /** Null unless the driver is that of a real card. */
    @Nullable
    DriverResources resources;

    private int rounds;

    /** {@code onLost} runs under the gate, so it must only pass the news on. */
    public ManagedDevice(Card card, LongSupplier clockNs, RandomGenerator random, Runnable onLost) {
        this.card = card;
        this.clockNs = clockNs;
        this.inventory = new Inventory(random);
        this.onLost = onLost;
        card.link().onUpOrDown(this::onLinkChanged);
    }

    private void onLinkChanged() {
        raiseOnPort(card.link().isUp() ? AsyncEvent.Type.PORT_ACTIVE : AsyncEvent.Type.PORT_ERR);
    }

    private void raiseOnPort(AsyncEvent.Type event) {
        inventory.contexts.forEach(context -> context.raise(event, 1));
    }

    public void resetLink() {
        exclusively(() -> {
            requireNotLost();
            if (driver == null) {
                throw new VerbsException(Errno.EBUSY, card.name() + " has no driver: " + status.reason());
            }
            require(Capability.LINK_RESET);
            tell(requireNonNull(driver)::resetLink);
            progress.onCallerWork();
            return true;
        });
        raiseOnPort(AsyncEvent.Type.PORT_ERR);
        onLinkChanged();
    }

    public Card card() {
        return card;
    }

    public Status status() {
        return status;
    }

    public Handover handover() {
        return handover;
    }

    /** Without this, the device works only while a caller posts or polls. */
    public void startProgressThread() {
        progress.start();
    }

    /**
     * Does one round of work with its timers, in place of the progress thread, for a caller who owns the clock.
     * Returns 0 after any work, or else how far the clock may jump.
     */
    public long step() {
        gate.lock();
        try {
            return driver == null ? Long.MAX_VALUE : Math.max(0, progress.round(driver, true));
        } finally {
            gate.unlock();
        }
    }

    /** Loses the device and waits for its thread to end. After that nothing here touches the link. */
    public void shutDown(String reason) {
        gate.lock();
        try {
            lose(reason);
        } finally {
            gate.unlock();
        }
        progress.join();
    }

    Limits limits() {
        return limits;
    }

    // What follows is called under the gate.

    @Nullable
    Driver driver() {
        return driver;
    }

    void activate(DriverSource source, Driver newDriver, @Nullable DriverResources newResources, Limits newLimits) {
        driver = newDriver;
        resources = newResources;
        limits = newLimits;
        publish(new Status(DeviceState.ACTIVE, source, null));
    }

    void dropDriver(DeviceState state, String reason) {
        driver = null;
        resources = null;
        inventory.driverHandles.forEach(handle -> handle.repoint(null));
        card.link().setPaused(state == DeviceState.PARKED);
        publish(new Status(state, null, reason));
    }

    void lose(String reason) {
        if (status.state() != DeviceState.LOST) {
            dropDriver(DeviceState.LOST, reason);
            inventory.dismantleClosed();
            handover.releaseCardIfLost();
            inventory.contexts.forEach(ContextHandle::onDeviceLost);
            onLost.run();
        }
    }

    /** Loses the device because its driver threw, and returns what to throw to the caller. */
    VerbsException driverFailed(Throwable failure) {
        if (failure instanceof VerbsException gone && gone.errno() == ENODEV) {
            LOG.warn("{} is lost, because {}", card.name(), gone.reason());
            lose(gone.reason());
            return lost();
        }
        DriverSource source = status.source();
        String reason = "its provider " + (source == null ? "" : source.id() + " ") + "failed: " + failure;
        // A rehearsal may find its provider stopped under it, which is no fault.
        if (source == null || !source.isWithdrawn()) {
            LOG.error("{} is lost, because {}", card.name(), reason, failure);
        }
        lose(reason);
        return lost();
    }

    /** Calls the driver for a control verb. Its refusals pass, and any other failure loses the device. */
    <T> T ask(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException | Error failure) {
            throw failure instanceof VerbsException refusal && refusal.errno() != ENODEV
                    ? refusal
                    : driverFailed(failure);
        }
    }

    /** Has a real card's driver make something. Returns null on any other. */
    <T> @Nullable T onRealCard(Function<DriverResources, T> maker) {
        DriverResources real = resources;
        return real == null ? null : ask(() -> maker.apply(real));
    }

    /** Returns what to throw for a driver's exception from a post, which only a real card may refuse. */
    VerbsException postFailed(Throwable failure) {
        return resources != null && failure instanceof VerbsException refusal && refusal.errno() == Errno.EINVAL
                ? refusal
                : driverFailed(failure);
    }

    void tell(Runnable call) {
        ask(() -> {
            call.run();
            return true;
        });
    }

    /** Does one round of the driver's work on a caller's thread. */
    int drive() {
        Driver current = requireNonNull(driver);
        int work = current.progress();
        if (++rounds % ROUNDS_PER_TICK == 0) {
            current.tick(clockNs.getAsLong());
        }
        progress.onCallerRound(work);
        return work;
    }

    private void publish(Status next) {
        synchronized (statusChange) {
            status = next;
            statusChange.notifyAll();
        }
    }

    // What follows is called without the gate.

    void requireNotLost() {
        if (status.state() == DeviceState.LOST) {
            throw lost();
        }
    }

    void require(Capability capability) {
        if (!limits.supports(capability)) {
            throw new VerbsException(EOPNOTSUPP, card.name() + " does not offer " + capability);
        }
    }

    ConnectionManager connectionManager() {
        requireNotLost();
        require(Capability.CONNECTION_MANAGER);
        return card.link().connectionManager().orElseThrow();
    }

    void requirePort(int port) {
        limits.require("the port", port, 1, Limit.PORTS);
    }

    VerbsException lost() {
        return new VerbsException(ENODEV, card.name() + " is lost: " + status.reason());
    }

    /** Runs a verb under both locks on an active device, waiting first if it is parked. */
    <T> T control(Supplier<T> verb) {
        while (true) {
            Optional<T> result = exclusively(() -> {
                requireNotLost();
                return driver == null ? Optional.empty() : Optional.of(verb.get());
            });
            if (result.isPresent()) {
                return result.get();
            }
            awaitDriver();
        }
    }

    /** Runs an action under both locks, in any state. */
    <T> T exclusively(Supplier<T> action) {
        return holdingOffControl(() -> {
            gate.lock();
            try {
                return action.get();
            } finally {
                gate.unlock();
            }
        });
    }

    /** An interrupt does not stop this, since interrupted threads must still be able to close what they hold. */
    <T> T holdingOffControl(Supplier<T> action) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    if (!controlLock.tryLock(CONTROL_DEADLINE_SECONDS, TimeUnit.SECONDS)) {
                        throw new VerbsException(
                                ETIMEDOUT,
                                card.name() + " has been busy for " + CONTROL_DEADLINE_SECONDS + " s: " + controlLock);
                    }
                    break;
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
            try {
                return action.get();
            } finally {
                controlLock.unlock();
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void awaitDriver() {
        synchronized (statusChange) {
            try {
                while (status.state() == DeviceState.PARKED || status.state() == DeviceState.UNMATCHED) {
                    statusChange.wait();
                }
            } catch (InterruptedException interrupt) {
                Thread.currentThread().interrupt();
                throw new VerbsException(EINTR, "interrupted while " + card.name() + " was parked", interrupt);
            }
        }
    }

    Mtu activeMtu() {
        return Mtu.ofBytes(
                Math.min(limits.get(Limit.MTU_BYTES), card.link().activeMtu().bytes()));
    }
}
