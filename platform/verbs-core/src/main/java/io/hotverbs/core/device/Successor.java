package io.hotverbs.core.device;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.DriverResources;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A new driver with its own object for each of a device's handles. All that can be done while traffic flows is done in
 * the constructor, so that little is left for the cut. Dropping a successor undoes it.
 */
final class Successor {
    private final ManagedDevice device;
    private final DriverSource source;
    private final Driver driver;
    private final @Nullable DriverResources resources;
    private final Limits limits;
    private final DriverHandle[] handles;
    private final DriverObject[] objects;
    private final int[] checkpointBytes;
    private final Checkpoint checkpoint;

    Successor(ManagedDevice device, DriverSource source, Card card) {
        this.device = device;
        this.source = source;
        driver = source.attach(card, device.inventory);
        resources = driver.resources().orElse(null);
        limits = new Limits(driver, source.apiLevel(), device.card.link());
        device.inventory.contexts.forEach(context -> context.handles.forEach(this::requireFeaturesOf));
        handles = device.inventory.driverHandles.toArray(DriverHandle[]::new);
        device.inventory.closedWhileParked.forEach(this::requireFeaturesOf);
        objects = new DriverObject[handles.length];
        checkpointBytes = new int[handles.length];
        for (int i = 0; i < handles.length; i++) {
            objects[i] = handles[i].recreate(driver, limits);
            checkpointBytes[i] = objects[i].checkpointBytes();
        }
        checkpoint = new Checkpoint(handles);
    }

    private void requireFeaturesOf(Handle handle) {
        for (Capability need : handle.needs()) {
            if (!limits.supports(need)) {
                throw new VerbsException(
                        EOPNOTSUPP,
                        source.id() + " lacks " + need + ", which " + handle + " uses"
                                + (Handle.isClosedHandle(handle)
                                        ? "; it was closed while parked, and only a provider can destroy it"
                                        : ""));
            }
        }
    }

    Checkpoint checkpointPredecessor(long nowNs) {
        return checkpoint.take(handles, nowNs);
    }

    void restore(Checkpoint state) {
        state.restore(handles, objects);
    }

    /** Calls no driver, and so cannot fail halfway. */
    void takeOver() {
        for (int i = 0; i < handles.length; i++) {
            handles[i].repoint(objects[i]);
            handles[i].checkpointBytes = checkpointBytes[i];
        }
        device.activate(source, driver, resources, limits);
    }

    int queuePairs() {
        return (int)
                Stream.of(handles).filter(QueuePairHandle.class::isInstance).count();
    }
}
