package io.hotverbs.queues;

import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.DriverSharedQueue;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import java.nio.ByteBuffer;

/** A shared receive queue. A pair moves the receive that it takes into a ring of its own, so this one stays in order. */
final class SoftSharedQueue implements DriverSharedQueue {
    final SharedQueueSetup setup;

    private final SoftDriver driver;
    private final Rings rings;
    private ReceiveRing ring;
    private int limit;

    SoftSharedQueue(SoftDriver driver, SharedQueueSetup setup, Rings rings) {
        this.driver = driver;
        this.setup = setup;
        this.rings = rings;
        this.ring = new ReceiveRing(rings::words, setup.depth(), setup.buffers());
    }

    /** Moves the oldest receive, if there is one. */
    void handOver(ReceiveRing taker) {
        if (ring.size() == 0) {
            return;
        }
        ring.moveOldestTo(taker);
        if (ring.size() < limit) {
            limit = 0;
            driver.host.raise(AsyncEvent.Type.SRQ_LIMIT_REACHED, setup.number());
        }
    }

    @Override
    public boolean postReceive(long id, BufferList buffers) {
        return ring.offer(id, buffers);
    }

    @Override
    public void ringReceive() {}

    @Override
    public int depth() {
        return ring.depth;
    }

    @Override
    public int buffersPerReceive() {
        return setup.buffers();
    }

    @Override
    public int limit() {
        return limit;
    }

    @Override
    public void armLimit(int newLimit) {
        limit = newLimit;
    }

    @Override
    public void resize(int depth) {
        ring.requireFitsIn(depth, "posted receives");
        var resized = new ReceiveRing(rings::replaceWords, depth, setup.buffers());
        ring.moveAllTo(resized);
        ring = resized;
    }

    /** Only its pairs change it unseen, and the core does not carry it on without them. */
    @Override
    public boolean isIntact() {
        return true;
    }

    @Override
    public int checkpointBytes() {
        return 4 * Integer.BYTES;
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        ring.checkpoint(out);
        out.putInt(limit);
    }

    @Override
    public void restore(ByteBuffer in) {
        ring.restore(in);
        limit = in.getInt();
    }

    @Override
    public void close() {
        driver.sharedQueues.remove(setup.number());
    }
}
