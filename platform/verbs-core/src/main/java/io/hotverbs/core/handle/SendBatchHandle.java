package io.hotverbs.core.handle;

import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

final class SendBatchHandle extends BatchHandle implements SendBatch {
    private final PostingHandle pair;

    SendBatchHandle(PostingHandle pair) {
        super(pair);
        this.pair = pair;
    }

    @Override
    public boolean post() {
        finishNewest();
        return super.post();
    }

    /** A datagram can lack its destination until the next request starts or the batch is posted. Then it is dropped. */
    private void finishNewest() {
        if (pending() > 0 && pair.lacksDestination(newest())) {
            reopen();
            throw pair.noDestination();
        }
    }

    @Override
    int post(WorkRequest[] list, int from, int to) {
        return pair.postSends(list, from, to, dropFirst);
    }

    @Override
    public SendBatch send(long id, SendFlags flags) {
        return add(Opcode.SEND, id, null, 0, 0, 0, flags);
    }

    @Override
    public SendBatch sendWithImmediate(long id, int immediate, SendFlags flags) {
        return add(Opcode.SEND_WITH_IMMEDIATE, id, null, 0, immediate, 0, flags);
    }

    @Override
    public SendBatch sendWithInvalidate(long id, int remoteKey, SendFlags flags) {
        return add(Opcode.SEND_WITH_INVALIDATE, id, null, 0, remoteKey, 0, flags);
    }

    @Override
    public SendBatch write(long id, RemoteRegion target, long targetOffset, SendFlags flags) {
        return add(Opcode.WRITE, id, target, targetOffset, 0, 0, flags);
    }

    @Override
    public SendBatch writeWithImmediate(
            long id, RemoteRegion target, long targetOffset, int immediate, SendFlags flags) {
        return add(Opcode.WRITE_WITH_IMMEDIATE, id, target, targetOffset, immediate, 0, flags);
    }

    @Override
    public SendBatch read(long id, RemoteRegion source, long sourceOffset, SendFlags flags) {
        return add(Opcode.READ, id, source, sourceOffset, 0, 0, flags);
    }

    @Override
    public SendBatch compareAndSwap(
            long id, RemoteRegion target, long targetOffset, long expected, long update, SendFlags flags) {
        return add(Opcode.COMPARE_AND_SWAP, id, target, targetOffset, update, expected, flags);
    }

    @Override
    public SendBatch fetchAndAdd(long id, RemoteRegion target, long targetOffset, long addend, SendFlags flags) {
        return add(Opcode.FETCH_AND_ADD, id, target, targetOffset, addend, 0, flags);
    }

    private SendBatch add(
            Opcode opcode,
            long id,
            @Nullable RemoteRegion remote,
            long remoteOffset,
            long operand,
            long compare,
            SendFlags flags) {
        finishNewest();
        pair.vet(opcode);
        pair.rules().begin(draft(), opcode, id, remote, remoteOffset, operand, compare, flags);
        keep();
        return this;
    }

    @Override
    public SendBatch buffer(MemoryRegion region, long offset, long length) {
        pair.rules().addToSend(reopen(), region, offset, length);
        keep();
        return this;
    }

    @Override
    public SendBatch inline(MemorySegment data) {
        pair.rules().addInline(reopen(), data, 0, data.byteSize());
        keep();
        return this;
    }

    @Override
    public SendBatch to(Destination destination) {
        pair.address(reopen(), destination);
        keep();
        return this;
    }
}
