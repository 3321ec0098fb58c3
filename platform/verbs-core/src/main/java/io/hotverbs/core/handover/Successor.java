package io.hotverbs.core.handover;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.driver.Limits;
import io.hotverbs.core.handle.DeviceParts;
import io.hotverbs.core.handle.DriverHandle;
import io.hotverbs.core.handle.ShardHost;
import io.hotverbs.core.progress.Grouping;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.DriverResources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A new driver for each shard, with its own object for each of a device's handles. All that can be done while traffic flows is done in
 * the constructor, so that little is left for the cut. Dropping a successor undoes it.
 */
final class Successor {
    private final DeviceParts device;
    private final DriverSource source;
    private final Grouping grouping;
    private final Map<Integer, Driver> drivers = new HashMap<>();
    private final boolean allowsShards;
    private final @Nullable DriverResources resources;
    private final Limits limits;
    private final List<DriverHandle> handles;
    private final int queuePairs;
    private final DriverObject[] objects;
    private final int[] checkpointBytes;
    private final Checkpoint checkpoint;

    /** {@code tie} has a bit for each of the link's queues that must be in one shard, beyond what the handles need. */
    Successor(DeviceParts device, DriverSource source, CardIdentity card, int tie) {
        this.device = device;
        this.source = source;
        handles = device.inventory.driverHandles();
        int queues = device.shards.all().size();
        Grouping finest = Grouping.of(
                queues, IntStream.concat(IntStream.of(tie), handles.stream().mapToInt(DriverHandle::ties)));
        Driver driver = attach(0, finest, card);
        allowsShards = driver.allowsShards();
        grouping = allowsShards ? finest : Grouping.allInOne(queues);
        if (device.shards.linkOf(0, grouping).equals(device.shards.linkOf(0, finest))) {
            drivers.put(0, driver);
        }
        grouping.shards().forEach(shard -> drivers.computeIfAbsent(shard, _ -> attach(shard, grouping, card)));
        resources = driver.resources().orElse(null);
        limits = new Limits(driver, source.apiLevel(), device.card.link());
        device.inventory.requireFeatures(limits, source.id());
        queuePairs = device.inventory.queuePairCount();
        objects = new DriverObject[handles.size()];
        checkpointBytes = new int[handles.size()];
        for (int i = 0; i < handles.size(); i++) {
            objects[i] = handles.get(i).recreate(requireNonNull(drivers.get(shardOf(i))), limits);
            checkpointBytes[i] = objects[i].checkpointBytes();
        }
        checkpoint = new Checkpoint(handles);
    }

    private Driver attach(int shard, Grouping among, CardIdentity card) {
        return source.attach(
                ProbedCard.of(device.card, card, device.shards.linkOf(shard, among)),
                new ShardHost(device.inventory, device.shards.all().get(shard)));
    }

    private int shardOf(int handle) {
        return grouping.shardOf(handles.get(handle).linkQueue());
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
            handles.get(i).moveTo(device.shards.all().get(shardOf(i)), objects[i], checkpointBytes[i]);
        }
        device.shards.regroup(grouping, drivers);
        device.slot.activate(source, resources, limits, allowsShards);
    }

    int queuePairs() {
        return queuePairs;
    }
}
