package io.hotverbs.core.handle;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.core.rules.RequestRules;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.SharedReceiveQueue;
import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.DriverReceiveQueue;
import io.hotverbs.verbs.spi.DriverSharedQueue;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class SharedQueueHandle extends ReceivingHandle implements SharedReceiveQueue {
    private final int buffers;
    private final RequestRules rules;
    private final ReceiveLedger ledger;
    private SharedQueueSetup setup;

    /** The limit that was armed last, though it may have been reached since. */
    private int armedLimit;

    private volatile int depth;
    private @Nullable DriverSharedQueue queue;

    SharedQueueHandle(Site site, DomainHandle domain, SharedQueueSetup setup) {
        super(site, List.of(domain), Capability.SHARED_RECEIVE_QUEUES);
        this.setup = setup;
        DriverSharedQueue created = shard.ask(() -> recreate(rebuildIn(shard)));
        this.depth = shard.ask(created::depth);
        this.buffers = shard.ask(created::buffersPerReceive);
        this.rules = new RequestRules(new QueuePairCapacity(0, depth, 0, buffers, 0), slot.limits());
        this.ledger = ReceiveLedger.ofSharedQueue(buffers);
        measure(created);
        this.queue = created;
    }

    int number() {
        return setup.number();
    }

    @Override
    RequestRules rules() {
        return rules;
    }

    @Override
    @Nullable
    DriverReceiveQueue receiver() {
        return queue;
    }

    @Override
    public int depth() {
        return depth;
    }

    @Override
    public int buffersPerReceive() {
        return buffers;
    }

    @Override
    public int limit() {
        return device.locks.control(this::guard, () -> {
            requireUsable();
            return shard.ask(requireNonNull(queue)::limit);
        });
    }

    @Override
    public void armLimit(int limit) {
        control(() -> {
            Limits.requireRange("the limit", limit, 0, depth);
            change(() -> requireNonNull(queue).armLimit(limit));
            armedLimit = limit;
        });
    }

    @Override
    public void resize(int newDepth) {
        resizing(() -> {
            slot.require(Capability.SHARED_RECEIVE_QUEUE_RESIZE);
            DriverSharedQueue current = requireNonNull(queue);
            slot.limits()
                    .require("the depth", newDepth, Math.max(1, shard.ask(current::limit)), Limit.SHARED_QUEUE_DEPTH);
            change(() -> {
                current.resize(newDepth);
                depth = current.depth();
            });
            setup = new SharedQueueSetup(setup.number(), setup.domain(), newDepth, setup.buffers());
        });
    }

    @Override
    public DriverSharedQueue recreate(Rebuild in) {
        Limits limits = in.limits();
        limits.require("the depth", setup.depth(), 1, Limit.SHARED_QUEUE_DEPTH);
        limits.require("the buffers per receive", setup.buffers(), 1, Limit.BUFFERS_PER_REQUEST);
        return in.driver().createSharedQueue(setup, in.rings());
    }

    @Override
    ReceiveLedger receiveLedger() {
        return ledger;
    }

    /** Receives whose completions were not delivered go back into the queue. Their pairs flush those that do not fit. */
    @Override
    public void renew(DriverObject object) {
        if (!isOnRealCard()) {
            ledger.postNewest(depth, (DriverSharedQueue) object);
            ((DriverSharedQueue) object).armLimit(Math.min(armedLimit, depth));
        }
    }

    @Override
    void repoint(@Nullable DriverObject object) {
        queue = (DriverSharedQueue) object;
    }

    @Override
    @Nullable
    DriverObject current() {
        return queue;
    }

    @Override
    void unlist() {
        device.inventory.sharedQueues.remove(number());
    }

    @Override
    public String toString() {
        return "shared receive queue " + number() + " of " + device.card.name();
    }
}
