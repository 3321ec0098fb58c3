package io.hotverbs.core.handover;

import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.driver.Limits;
import io.hotverbs.core.handle.DeviceParts;
import io.hotverbs.core.handle.DriverHandle;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.DriverResources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A new driver with its own object for each of a device's handles. All that can be done while traffic flows is done in
 * the constructor, so that little is left for the cut. Dropping a successor undoes it.
 */
final class Successor {
    private final DeviceParts device;
    private final DriverSource source;
    private final Driver driver;
    private final @Nullable DriverResources resources;
    private final Limits limits;
    private final List<DriverHandle> handles;
    private final int queuePairs;
    private final DriverObject[] objects;
    private final int[] checkpointBytes;
    private final Checkpoint checkpoint;

    Successor(DeviceParts device, DriverSource source, Card card) {
        this.device = device;
        this.source = source;
        driver = source.attach(card, device.inventory);
        resources = driver.resources().orElse(null);
        limits = new Limits(driver, source.apiLevel(), device.card.link());
        device.inventory.requireFeatures(limits, source.id());
        handles = device.inventory.driverHandles();
        queuePairs = device.inventory.queuePairCount();
        objects = new DriverObject[handles.size()];
        checkpointBytes = new int[handles.size()];
        for (int i = 0; i < handles.size(); i++) {
            objects[i] = handles.get(i).recreate(driver, limits);
            checkpointBytes[i] = objects[i].checkpointBytes();
        }
        checkpoint = new Checkpoint(handles);
    }

    Checkpoint checkpointPredecessor(long nowNs) {
        return checkpoint.take(handles, nowNs);
    }

    void restore(Checkpoint state) {
        state.restore(handles, objects);
    }

    /** Calls no driver, and so cannot fail halfway. */
    void takeOver() {
        for (int i = 0; i < handles.size(); i++) {
            handles.get(i).moveTo(objects[i], checkpointBytes[i]);
        }
        device.slot.activate(source, driver, resources, limits);
    }

    int queuePairs() {
        return queuePairs;
    }
}
