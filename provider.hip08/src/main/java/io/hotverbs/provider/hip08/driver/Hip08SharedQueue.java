package io.hotverbs.provider.hip08.driver;

import io.hotverbs.provider.hip08.abi.Doorbell;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.provider.hip08.abi.ReceiveWqe;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.DriverSharedQueue;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A shared receive queue. Its WQEs complete in any order, so they are a pool and not a ring. The index queue is the
 * ring: it tells the adapter in which order to use them.
 */
final class Hip08SharedQueue implements DriverSharedQueue {

    final int number;
    final Ring wqes;
    final Ring indexes;
    final @Nullable DoorbellRecord record;
    final Kernel.SharedContext context;

    /** Of the index queue. The tail counts releases, so their difference is how many WQEs are in use. */
    int head;

    int tail;

    private final Hip08Driver driver;
    private final int buffers;
    private final long[] ids;

    /** A bit for each WQE, set while it is in use. */
    private final long[] bitmap;

    /** No word of the bitmap before this has a free WQE. */
    private int searchFrom;

    private boolean unannounced;

    Hip08SharedQueue(Hip08Driver driver, SharedQueueSetup setup, Sizing.Area area, Rings memory) {
        this.driver = driver;
        number = setup.number();
        buffers = area.buffersPerReceive();
        wqes = area.alone(memory, "wqes");
        indexes = new Sizing.Area(area.depth(), Integer.BYTES).alone(memory, "indexes");
        ids = memory.words("ids", area.depth());
        bitmap = memory.words("bitmap", Math.ceilDiv(area.depth(), Long.SIZE));
        record = driver.newRecord(Feature.SHARED_QUEUE_RECORDS);
        context = driver.kernel.createSharedQueue(setup, wqes, indexes, record, memory);
    }

    @Override
    public boolean postReceive(long id, BufferList receive) {
        if (head - tail >= wqes.depth) {
            return false;
        }
        Sizing.require("the number of buffers in a receive", receive.size(), 0, buffers);
        int wqe = takeLowestFree();
        ReceiveWqe.write(wqes, wqe, receive);
        ids[wqe] = id;
        indexes.setNumber(head++, wqe);
        unannounced = true;
        return true;
    }

    private int takeLowestFree() {
        while (bitmap[searchFrom] == -1) {
            searchFrom++;
        }
        int bit = Long.numberOfTrailingZeros(~bitmap[searchFrom]);
        bitmap[searchFrom] |= 1L << bit;
        return searchFrom * Long.SIZE + bit;
    }

    @Override
    public void ringReceive() {
        if (unannounced) {
            unannounced = false;
            driver.announceHead(number, Doorbell.SHARED_RECEIVE, record, head);
        }
    }

    boolean isPosted(int index) {
        int wqe = wqes.slot(index);
        return (bitmap[wqe / Long.SIZE] & (1L << wqe)) != 0;
    }

    /** Frees the WQE that an index names, and returns its id. */
    long release(int index) {
        int wqe = wqes.slot(index);
        bitmap[wqe / Long.SIZE] &= ~(1L << wqe);
        searchFrom = Math.min(searchFrom, wqe / Long.SIZE);
        tail++;
        return ids[wqe];
    }

    @Override
    public int depth() {
        return wqes.depth;
    }

    @Override
    public int buffersPerReceive() {
        return Math.min(buffers, driver.device.sharedBuffers());
    }

    @Override
    public int limit() {
        return context.limit();
    }

    @Override
    public void armLimit(int limit) {
        context.armLimit(limit);
    }

    /** Only its pairs change it unseen, and the core does not carry it on without them. */
    @Override
    public boolean isIntact() {
        return true;
    }

    @Override
    public int checkpointBytes() {
        return 2 * Integer.BYTES + context.checkpointBytes();
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        context.checkpoint(out.putInt(head).putInt(tail), nowNs);
    }

    @Override
    public void restore(ByteBuffer in) {
        head = in.getInt();
        tail = in.getInt();
        if (record != null) {
            record.write(DoorbellRecord.HEAD.pack(head));
        }
        context.restore(in);
    }

    @Override
    public void close() {
        context.close();
        driver.sharedQueues.remove(number);
        driver.records.release(record);
    }
}
