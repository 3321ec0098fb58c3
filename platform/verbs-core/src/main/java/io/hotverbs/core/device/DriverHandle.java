package io.hotverbs.core.device;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverObject;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A handle with an object in the driver, which a swap replaces. */
abstract class DriverHandle extends Handle {
    final long serial;
    final RingStore rings = new RingStore();

    /** Copied from the driver's object, so that room for a checkpoint can be made without the gate. */
    int checkpointBytes;

    DriverHandle(ContextHandle context, List<Handle> used, Capability... needs) {
        super(context, used, needs);
        serial = device.inventory.nextSerial();
    }

    /** Has a successor create and configure its own object, while the current one runs on. */
    abstract DriverObject recreate(Driver driver, Limits limits);

    /** Points the handle at what {@link #recreate} returned, or at nothing while the device has no driver. */
    abstract void repoint(@Nullable DriverObject object);

    abstract @Nullable DriverObject current();

    /** Gives the handle's number back. */
    abstract void unlist();

    void checkpoint(ByteBuffer out, long nowNs) {
        requireNonNull(current()).checkpoint(out, nowNs);
    }

    @Override
    final void onCreated() {
        super.onCreated();
        device.inventory.driverHandles.add(this);
        checkpointBytes = device.ask(requireNonNull(current())::checkpointBytes);
    }

    @Override
    final void releaseOnCard() {
        rings.releaseAll();
    }

    /** Only a driver can take an object out of the rings that it shares, so on a parked device that is left to the next. A real card needs none. */
    @Override
    final void destroy() {
        Inventory inventory = device.inventory;
        if (device.status().state() != DeviceState.PARKED || rings.isOnRealCard()) {
            dismantle();
            return;
        }
        inventory.closedWhileParked.add(this);
        if (inventory.closedWhileParked.size() == inventory.driverHandles.size()) {
            inventory.dismantleClosed();
            inventory.cardMemory.clear();
            device.handover().onEmptied.run();
        }
    }

    final void dismantle() {
        DriverObject object = current();
        repoint(null);
        device.inventory.driverHandles.remove(this);
        try {
            if (object != null) {
                object.close();
            }
        } catch (RuntimeException | Error failure) {
            var _ = device.driverFailed(failure);
        }
        unlist();
        rings.clear();
    }
}
