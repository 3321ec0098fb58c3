package io.hotverbs.core.progress;

import static io.hotverbs.verbs.Errno.ETIMEDOUT;

import io.hotverbs.core.driver.DriverSlot;
import io.hotverbs.verbs.VerbsException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Takes a device's two locks for what is not on the data path. The {@link Gate} guards the driver and all that traffic
 * touches. The control lock, which is taken first, guards the set of objects. A swap holds it to keep objects from
 * being created or closed, while data still flows.
 */
public final class DeviceLocks {
    private static final long CONTROL_DEADLINE_SECONDS = 30;

    private final String deviceName;
    private final Gate gate;
    private final DriverSlot slot;
    private final ReentrantLock controlLock = new ReentrantLock();

    public DeviceLocks(String deviceName, Gate gate, DriverSlot slot) {
        this.deviceName = deviceName;
        this.gate = gate;
        this.slot = slot;
    }

    /** Runs a verb under both locks on an active device. On a parked one, it waits for a driver first. */
    public <T> T control(Supplier<T> verb) {
        while (true) {
            Optional<T> result = exclusively(() -> {
                slot.requireNotLost();
                return slot.driver() == null ? Optional.empty() : Optional.of(verb.get());
            });
            if (result.isPresent()) {
                return result.get();
            }
            slot.awaitDriver();
        }
    }

    /** Runs an action under both locks, in any state of the device. */
    public <T> T exclusively(Supplier<T> action) {
        return holdingOffControl(() -> gate.call(action));
    }

    /** Runs an action under the control lock alone. An interrupted thread gets it too, since it must be able to close its objects. */
    public <T> T holdingOffControl(Supplier<T> action) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    if (!controlLock.tryLock(CONTROL_DEADLINE_SECONDS, TimeUnit.SECONDS)) {
                        throw new VerbsException(
                                ETIMEDOUT,
                                deviceName + " has been busy for " + CONTROL_DEADLINE_SECONDS + " s: " + controlLock);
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
}
