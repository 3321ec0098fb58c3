package io.hotverbs.core.handle;

import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.spi.WorkRequest;

final class ReceiveBatchHandle extends BatchHandle implements ReceiveBatch {
    private final ReceivingHandle queue;

    ReceiveBatchHandle(ReceivingHandle queue) {
        super(queue);
        this.queue = queue;
    }

    @Override
    int post(WorkRequest[] list, int from, int to) {
        return queue.postReceives(list, from, to, dropFirst);
    }

    @Override
    public ReceiveBatch receive(long id) {
        WorkRequest request = draft();
        request.id = id;
        request.buffers.clear();
        keep();
        return this;
    }

    @Override
    public ReceiveBatch buffer(MemoryRegion region, long offset, long length) {
        queue.rules().addToReceive(reopen().buffers, region, offset, length);
        keep();
        return this;
    }
}
