package io.hotverbs.core.handle;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.memory.RingDraft;
import io.hotverbs.core.memory.RingStore;
import io.hotverbs.core.progress.Guard;
import io.hotverbs.core.progress.Shard;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.spi.DriverObject;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A handle with an object in the driver, which a swap replaces. */
public abstract class DriverHandle extends Handle {
    /** Where a new one goes. It stays the same when the driver is called again for a ring that was refused. */
    record Site(ContextHandle context, int linkQueue, int number, RingStore rings) {
        Site(ContextHandle context, int linkQueue, int number) {
            this(context, linkQueue, number, new RingStore());
        }
    }

    /** Names its record in a checkpoint. */
    public final long serial;

    final RingStore rings;

    /** The link's queue whose shard has it. */
    int linkQueue;

    /** It changes only under the control lock and all gates. */
    Shard shard;

    /** Copied from the driver's object, so that room for a checkpoint can be made without the gate. */
    private int checkpointBytes;

    /** Whether a failure of the driver may have left its object half changed. */
    boolean isSuspect;

    /** Its object in a provider that has failed, until the device's state has been salvaged. */
    private @Nullable DriverObject failedObject;

    DriverHandle(Site site, List<Handle> used, Capability... needs) {
        super(site.context, used, needs);
        serial = device.inventory.nextSerial();
        rings = site.rings;
        linkQueue = site.linkQueue;
        shard = device.shards.serving(linkQueue);
    }

    /** Closes the gate of its shard, and returns that shard. */
    final Shard lock() {
        Shard locked = shard;
        locked.gate.lock();
        return locked.equals(shard) && !slot.isRecovering() ? locked : lockAfterChange(locked);
    }

    private Shard lockAfterChange(Shard first) {
        Shard locked = first;
        do {
            locked.gate.unlock();
            if (slot.isRecovering()) {
                slot.awaitRecovery();
            }
            locked = shard;
            locked.gate.lock();
        } while (!locked.equals(shard));
        return locked;
    }

    /** As {@link Shard#driverFailed}, for a call to this handle's object, which is then not carried on. */
    final void objectFailed(Shard locked, Throwable failure) {
        if (!locked.gate.hasEvictedCaller()) {
            isSuspect = true;
            locked.driverFailed(failure);
        }
    }

    /** As {@link Shard#tell}, for a call that changes this handle's object. */
    final void change(Runnable call) {
        shard.ask(
                () -> {
                    call.run();
                    return true;
                },
                () -> isSuspect = true);
    }

    /** Called by the constructor, with the object that the driver has made. */
    final void measure(DriverObject created) {
        checkpointBytes = shard.ask(created::checkpointBytes);
    }

    /** Runs an action under the gate of its shard. */
    final <T> T locked(Supplier<T> action) {
        Shard locked = lock();
        try {
            return action.get();
        } finally {
            locked.gate.unlock();
        }
    }

    @Override
    final Guard guard() {
        return shard.gate;
    }

    /** Runs a verb that replaces its rings. */
    final void resizing(Runnable verb) {
        device.locks.whenActive(() -> device.locks.allocating(rings, guard(), () -> {
            requireUsable();
            verb.run();
            return true;
        }));
    }

    public final int linkQueue() {
        return linkQueue;
    }

    /** Returns a bit for each of the link's queues that must be in one shard for its sake. */
    public int ties() {
        return 0;
    }

    /** Hands a queue that no pair uses to the driver of another shard, under all gates. */
    final void moveToLinkQueue(int queue) {
        DriverObject old = current();
        if (old == null || !slot.isActive()) {
            return;
        }
        Shard target = device.shards.serving(queue);
        if (!target.equals(shard)) {
            DriverObject moved = target.ask(() -> recreate(rebuildIn(target)));
            try {
                ByteBuffer state = ByteBuffer.allocate(checkpointBytes);
                // Only queue pairs have timers, so the time does not matter.
                old.checkpoint(state, 0);
                moved.restore(state.flip());
                old.close();
            } catch (RuntimeException | Error failure) {
                objectFailed(shard, failure);
                throw shard.cutShort(failure);
            }
            moveTo(target, moved, checkpointBytes);
        }
        linkQueue = queue;
    }

    final Rebuild rebuildIn(Shard target) {
        return new Rebuild(target.driver(), slot.limits(), target.fence, rings);
    }

    /** Has a successor create and configure its own object, while the current one runs on. */
    public abstract DriverObject recreate(Rebuild in);

    /** Returns the rings for a successor. They are empty if the object is {@code renewed}, unless a real card has it. */
    public final RingDraft draftRings(boolean renewed) {
        return new RingDraft(rings, renewed && !isOnRealCard());
    }

    public final boolean isOnRealCard() {
        return rings.isOnRealCard();
    }

    public final boolean isSuspect() {
        return isSuspect;
    }

    /** Takes the place of restoring a successor's object, when the predecessor's cannot be trusted. It changes nothing in the core. */
    public void renew(DriverObject object) {}

    /** Tells the application what it has lost, once a successor has taken over with an object that was {@linkplain #renew renewed}. */
    public void onRenewed() {}

    /** Keeps callers from an object whose provider has failed. */
    final void setAside() {
        if (current() != null) {
            failedObject = current();
            repoint(null);
        }
    }

    final DriverObject failedObject() {
        return requireNonNull(failedObject);
    }

    final void onDriverGone() {
        failedObject = null;
        repoint(null);
    }

    /** The driver has failed at closing its object. */
    void onLeftBehind() {}

    /** Points the handle at a driver's object, or at nothing while the device has no driver. */
    abstract void repoint(@Nullable DriverObject object);

    abstract @Nullable DriverObject current();

    /** Gives the handle's number back. */
    abstract void unlist();

    public final int checkpointBytes() {
        return checkpointBytes;
    }

    /** Moves the handle to the object that {@link #recreate} returned. It calls no driver, and so cannot fail. */
    public final void moveTo(Shard itsShard, DriverObject object, int itsCheckpointBytes) {
        shard = itsShard;
        isSuspect = false;
        repoint(object);
        checkpointBytes = itsCheckpointBytes;
    }

    public void checkpoint(ByteBuffer out, long nowNs) {
        lastObject().checkpoint(out, nowNs);
    }

    final DriverObject lastObject() {
        return failedObject == null ? requireNonNull(current()) : failedObject;
    }

    @Override
    void onCreated() {
        super.onCreated();
        device.inventory.driverHandles.add(this);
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
        if (inventory.closedWhileParked.size() == inventory.driverHandles.size() && !slot.awaitsSalvage()) {
            inventory.dismantleClosed();
            inventory.cardMemory.clear();
            inventory.onEmptied.run();
        }
    }

    final void dismantle() {
        DriverObject object = current();
        onDriverGone();
        device.inventory.driverHandles.remove(this);
        try {
            if (object != null) {
                var _ = shard.watching(() -> {
                    object.close();
                    return true;
                });
            }
        } catch (RuntimeException | Error failure) {
            onLeftBehind();
            shard.driverFailedQuietly(failure);
        }
        unlist();
        rings.clear();
    }
}
