package io.hotverbs.core.handover;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.driver.Fence;
import io.hotverbs.core.driver.Limits;
import io.hotverbs.core.handle.DeviceParts;
import io.hotverbs.core.handle.DriverHandle;
import io.hotverbs.core.handle.Rebuild;
import io.hotverbs.core.handle.ShardHost;
import io.hotverbs.core.memory.RingDraft;
import io.hotverbs.core.progress.Grouping;
import io.hotverbs.core.progress.Shards;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.DriverResources;
import io.hotverbs.verbs.spi.Link;
import java.util.ArrayList;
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
    private final Map<Integer, Shards.Seat> seats = new HashMap<>();
    private final boolean startsAfresh;
    private final @Nullable String format;
    private final RingDraft cardMemory;
    private final boolean allowsShards;
    private final @Nullable DriverResources resources;
    private final Limits limits;
    private final List<DriverHandle> handles;
    private final int queuePairs;
    private final DriverObject[] objects;
    private final RingDraft[] rings;
    private final int[] checkpointBytes;
    private final Checkpoint checkpoint;

    /**
     * @param tie has a bit for each of the link's queues that must be in one shard, beyond what the handles need
     * @param startsAfresh whether it takes over nothing of the last driver's state
     */
    Successor(DeviceParts device, DriverSource source, CardIdentity card, int tie, boolean startsAfresh) {
        this.device = device;
        this.source = source;
        this.startsAfresh = startsAfresh;
        handles = device.inventory.driverHandles();
        queuePairs = device.inventory.queuePairCount();
        DriverSource writer = device.inventory.writer;
        format = startsAfresh || writer == null ? null : writer.writes();
        cardMemory = new RingDraft(
                device.inventory.cardMemory,
                !device.inventory.cardMemory.isOnRealCard() && (startsAfresh || device.inventory.areAllPairsSuspect()));
        int queues = device.shards.all().size();
        Grouping finest = Grouping.of(
                queues, IntStream.concat(IntStream.of(tie), handles.stream().mapToInt(DriverHandle::ties)));
        Shards.Seat first = attach(0, finest, card);
        Driver driver = first.driver();
        allowsShards = driver.allowsShards();
        grouping = allowsShards ? finest : Grouping.allInOne(queues);
        if (device.shards.linkOf(0, grouping).equals(first.link())) {
            seats.put(0, first);
        }
        grouping.shards().forEach(shard -> seats.computeIfAbsent(shard, _ -> attach(shard, grouping, card)));
        resources = driver.resources().orElse(null);
        limits = new Limits(driver, source.apiLevel(), device.card.link());
        device.inventory.requireFeatures(limits, source.id());
        objects = new DriverObject[handles.size()];
        rings = new RingDraft[handles.size()];
        checkpointBytes = new int[handles.size()];
        for (int i = 0; i < handles.size(); i++) {
            Shards.Seat seat = requireNonNull(seats.get(shardOf(i)));
            rings[i] = handles.get(i).draftRings(isRenewed(handles.get(i)));
            objects[i] = handles.get(i).recreate(new Rebuild(seat.driver(), limits, seat.fence(), rings[i]));
            checkpointBytes[i] = objects[i].checkpointBytes();
        }
        checkpoint = new Checkpoint(handles);
    }

    private Shards.Seat attach(int shard, Grouping among, CardIdentity card) {
        var fence = new Fence(device.card.link());
        Link link = device.shards.linkOf(shard, among);
        Driver driver = source.attach(
                ProbedCard.of(device.card, card, fence.around(link)),
                new ShardHost(device.inventory, device.shards.all().get(shard), fence, cardMemory, format));
        return new Shards.Seat(driver, link, fence);
    }

    private boolean isRenewed(DriverHandle handle) {
        return startsAfresh || handle.isSuspect();
    }

    private int shardOf(int handle) {
        return grouping.shardOf(handles.get(handle).linkQueue());
    }

    Checkpoint checkpointPredecessor(long nowNs) {
        return checkpoint.take(handles, nowNs);
    }

    void restore(Checkpoint state) {
        Checkpoint.Reader records = state.read();
        for (int i = 0; i < handles.size(); i++) {
            if (isRenewed(handles.get(i))) {
                handles.get(i).renew(objects[i]);
            } else {
                records.restore(handles.get(i), objects[i]);
            }
        }
    }

    /** Calls no driver, and so cannot fail halfway. */
    void takeOver() {
        cardMemory.keep();
        List<DriverHandle> renewed = new ArrayList<>();
        for (int i = 0; i < handles.size(); i++) {
            if (isRenewed(handles.get(i))) {
                renewed.add(handles.get(i));
            }
            rings[i].keep();
            handles.get(i).moveTo(device.shards.all().get(shardOf(i)), objects[i], checkpointBytes[i]);
        }
        device.shards.regroup(grouping, seats);
        renewed.forEach(DriverHandle::onRenewed);
        device.slot.activate(source, resources, limits, allowsShards);
    }

    /** Keeps a driver that was left behind in the cut from doing harm. */
    void abandon() {
        seats.values().forEach(seat -> seat.fence().close());
    }

    int queuePairs() {
        return queuePairs;
    }
}
