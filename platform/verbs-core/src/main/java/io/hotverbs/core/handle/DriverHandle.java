package io.hotverbs.core.handle;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.core.memory.RingStore;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverObject;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A handle with an object in the driver, which a swap replaces. */
public abstract class DriverHandle extends Handle {
    /** Names its record in a checkpoint. */
    public final long serial;

    final RingStore rings = new RingStore();

    /** Copied from the driver's object, so that room for a checkpoint can be made without the gate. */
    private int checkpointBytes;

    DriverHandle(ContextHandle context, List<Handle> used, Capability... needs) {
        super(context, used, needs);
        serial = device.inventory.nextSerial();
    }

    /** Has a successor create and configure its own object, while the current one runs on. */
    public abstract DriverObject recreate(Driver driver, Limits limits);

    /** Points the handle at a driver's object, or at nothing while the device has no driver. */
    abstract void repoint(@Nullable DriverObject object);

    abstract @Nullable DriverObject current();

    /** Gives the handle's number back. */
    abstract void unlist();

    public final int checkpointBytes() {
        return checkpointBytes;
    }

    /** Moves the handle to the object that {@link #recreate} returned. It calls no driver, and so cannot fail. */
    public final void moveTo(DriverObject object, int itsCheckpointBytes) {
        repoint(object);
        checkpointBytes = itsCheckpointBytes;
    }

    public void checkpoint(ByteBuffer out, long nowNs) {
        requireNonNull(current()).checkpoint(out, nowNs);
    }

    @Override
    final void onCreated() {
        super.onCreated();
        device.inventory.driverHandles.add(this);
        checkpointBytes = slot.ask(requireNonNull(current())::checkpointBytes);
    }

    @Override
    final void releaseOnCard() {
        rings.releaseAll();
    }

    /**
     * Only a driver can remove a queue's entries from rings that it shares with others, so on a parked device the next
     * driver does it. A real card does that by itself.
     */
    @Override
    final void destroy() {
        Inventory inventory = device.inventory;
        if (!slot.isParked() || rings.isOnRealCard()) {
            dismantle();
            return;
        }
        inventory.closedWhileParked.add(this);
        if (inventory.closedWhileParked.size() == inventory.driverHandles.size()) {
            inventory.dismantleClosed();
            inventory.cardMemory.clear();
            inventory.onEmptied.run();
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
            var _ = slot.driverFailed(failure);
        }
        unlist();
        rings.clear();
    }
}
