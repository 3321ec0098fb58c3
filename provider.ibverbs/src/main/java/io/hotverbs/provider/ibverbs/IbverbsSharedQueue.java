package io.hotverbs.provider.ibverbs;

import io.hotverbs.hardware.ffi.Constant;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.port.LockedMemory;
import io.hotverbs.provider.ibverbs.abi.Ibverbs;
import io.hotverbs.provider.ibverbs.abi.Queues;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.DriverSharedQueue;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.Arena;

final class IbverbsSharedQueue extends Adopted implements DriverSharedQueue {
    private final int number;

    IbverbsSharedQueue(IbverbsDriver driver, SharedQueueSetup setup, Rings rings) {
        super(driver, rings, () -> LockedMemory.pinning(setup.depth() + " receives", () -> create(driver, setup)));
        this.number = setup.number();
    }

    private static Resource create(IbverbsDriver driver, SharedQueueSetup setup) {
        try (Arena arena = Arena.ofConfined()) {
            long asked = Queues.SRQ_INIT.allocate(arena);
            Queues.SRQ_INIT_CONTEXT.set(asked, setup.number());
            Queues.SRQ_DEPTH.set(Queues.SRQ_INIT_SIZES.addressIn(asked), setup.depth());
            Queues.SRQ_BUFFERS.set(Queues.SRQ_INIT_SIZES.addressIn(asked), setup.buffers());
            return driver.card.own(
                    Ibverbs.CREATE_SRQ.create(
                            driver.host.domainResource(setup.domain()).address(), asked),
                    Ibverbs.DESTROY_SRQ);
        }
    }

    private int query(Field attribute) {
        try (Arena arena = Arena.ofConfined()) {
            long attributes = Queues.SRQ_ATTR.allocate(arena);
            Ibverbs.QUERY_SRQ.run(address, attributes);
            return attribute.getInt(attributes);
        }
    }

    private void modify(Constant change, Field attribute, int value) {
        try (Arena arena = Arena.ofConfined()) {
            long attributes = Queues.SRQ_ATTR.allocate(arena);
            attribute.set(attributes, value);
            Ibverbs.MODIFY_SRQ.run(address, attributes, change.value());
        }
    }

    @Override
    public int depth() {
        return query(Queues.SRQ_DEPTH);
    }

    @Override
    public int buffersPerReceive() {
        return Math.min(query(Queues.SRQ_BUFFERS), driver.mostBuffers());
    }

    @Override
    public int limit() {
        return query(Queues.SRQ_LIMIT);
    }

    @Override
    public void armLimit(int limit) {
        modify(Queues.CHANGE_LIMIT, Queues.SRQ_LIMIT, limit);
    }

    @Override
    public void resize(int depth) {
        modify(Queues.CHANGE_DEPTH, Queues.SRQ_DEPTH, depth);
    }

    @Override
    public boolean postReceive(long id, BufferList buffers) {
        return driver.poster.receive(driver.poster.toSharedQueue, address, id, buffers);
    }

    @Override
    public int postReceives(WorkRequest[] requests, int from, int to) {
        return driver.poster.receives(driver.poster.toSharedQueue, address, requests, from, to);
    }

    /** Posting has rung. */
    @Override
    public void ringReceive() {}

    @Override
    public void close() {
        driver.sharedQueues.remove(number);
    }
}
