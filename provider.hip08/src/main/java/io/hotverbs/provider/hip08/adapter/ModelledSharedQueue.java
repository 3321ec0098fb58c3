package io.hotverbs.provider.hip08.adapter;

import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.transport.WorkQueues;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Hands a shared queue's WQEs out in the order of its index queue. */
final class ModelledSharedQueue extends ModelledQueue implements Kernel.SharedContext {

    final SharedQueueSetup setup;
    final Ring wqes;

    private final Adapter adapter;
    private final Ring indexes;
    private final ReceiveCursor cursor;
    private int limit;

    /** WQEs that were taken and will get no CQE. Only a CQE leads the driver to free one, so they are used again. */
    private final long[] returned;

    private int returnedCount;

    ModelledSharedQueue(
            Adapter adapter,
            SharedQueueSetup setup,
            Ring wqes,
            Ring indexes,
            @Nullable DoorbellRecord record,
            Rings memory) {
        super(memory);
        this.adapter = adapter;
        this.setup = setup;
        this.wqes = wqes;
        this.indexes = indexes;
        this.cursor = new ReceiveCursor(record);
        this.returned = memory.words("returned", wqes.depth);
    }

    @Override
    void onDoorbell(long doorbell) {
        cursor.onDoorbell(doorbell);
    }

    /** Returns the number of a WQE, or {@link WorkQueues#NO_RECEIVE}. */
    int take() {
        int available = cursor.available() + returnedCount;
        if (available == 0) {
            return WorkQueues.NO_RECEIVE;
        }
        if (available <= limit) {
            limit = 0;
            adapter.host.raise(AsyncEvent.Type.SRQ_LIMIT_REACHED, setup.number());
        }
        return returnedCount > 0 ? (int) returned[--returnedCount] : indexes.number(cursor.take());
    }

    void takeBack(int wqe) {
        returned[returnedCount++] = wqe;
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
    public int checkpointBytes() {
        return ReceiveCursor.CHECKPOINT_BYTES + 2 * Integer.BYTES;
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        cursor.checkpoint(out.putInt(limit).putInt(returnedCount));
    }

    @Override
    public void restore(ByteBuffer in) {
        limit = in.getInt();
        returnedCount = in.getInt();
        cursor.restore(in);
    }

    @Override
    public void close() {
        adapter.sharedQueues.remove(setup.number());
    }
}
