package io.hotverbs.core.handle;

import static io.hotverbs.verbs.Errno.EBUSY;
import static io.hotverbs.verbs.Errno.ENOENT;

import io.hotverbs.core.driver.DriverSlot;
import io.hotverbs.core.progress.DeviceLocks;
import io.hotverbs.core.progress.Gate;
import io.hotverbs.core.progress.ProgressThread;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.QueuePairInfo;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.ConnectionManager;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** What all the handles of one device share. */
public final class DeviceParts {
    public final Card card;
    public final Gate gate = new Gate();
    public final DriverSlot slot;
    public final DeviceLocks locks;
    public final ProgressThread progress;
    public final Inventory inventory;

    /** The request of a post that is not batched. It is used under the gate. */
    final WorkRequest request = new WorkRequest();

    final WorkRequest[] loneRequest = {request};

    public DeviceParts(Card card, LongSupplier clockNs, RandomGenerator random, Consumer<DeviceState> onDriverGone) {
        this.card = card;
        this.slot = new DriverSlot(card, onDriverGone);
        this.locks = new DeviceLocks(card.name(), gate, slot);
        this.progress = new ProgressThread(card, gate, slot, clockNs);
        this.inventory = new Inventory(random);
    }

    public List<QueuePairInfo> describeQueuePairs() {
        return locks.exclusively(
                () -> openPairs().map(QueuePairHandle::describe).toList());
    }

    /** Decodes the rings of a queue pair, for an operator. */
    public List<RingView> rings(int queuePair) {
        return locks.exclusively(() -> {
            DriverQueuePair pair = openPairs()
                    .filter(open -> open.number() == queuePair)
                    .findFirst()
                    .orElseThrow(() -> new VerbsException(ENOENT, card.name() + " has no queue pair " + queuePair))
                    .pair;
            if (pair == null) {
                throw new VerbsException(EBUSY, card.name() + " is parked, so no provider can read its rings");
            }
            return slot.ask(pair::rings);
        });
    }

    private Stream<QueuePairHandle> openPairs() {
        slot.requireNotLost();
        return inventory.driverHandles.stream()
                .filter(handle -> handle instanceof QueuePairHandle && !Handle.isClosedHandle(handle))
                .map(QueuePairHandle.class::cast);
    }

    ConnectionManager connectionManager() {
        slot.requireNotLost();
        slot.require(Capability.CONNECTION_MANAGER);
        return card.link().connectionManager().orElseThrow();
    }

    void requirePort(int port) {
        slot.limits().require("the port", port, 1, Limit.PORTS);
    }

    Mtu activeMtu() {
        return Mtu.ofBytes(Math.min(
                slot.limits().get(Limit.MTU_BYTES), card.link().activeMtu().bytes()));
    }
}
