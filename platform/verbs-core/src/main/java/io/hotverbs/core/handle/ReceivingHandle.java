package io.hotverbs.core.handle;

import io.hotverbs.core.progress.Shard;
import io.hotverbs.core.rules.RequestRules;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.ReceiveQueue;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.DriverReceiveQueue;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data path that queue pairs and shared receive queues have in common. */
abstract class ReceivingHandle extends DriverHandle implements ReceiveQueue {
    ReceivingHandle(Site site, List<Handle> used, Capability... needs) {
        super(site, used, needs);
    }

    abstract RequestRules rules();

    /** Called under the gate. Returns null while there is no driver, and throws if no receive may be posted now. */
    abstract @Nullable DriverReceiveQueue receiver();

    abstract ReceiveLedger receiveLedger();

    @Override
    public final boolean receive(long id, MemoryRegion region, long offset, long length) {
        Shard locked = lock();
        try {
            BufferList buffers = locked.request.buffers;
            buffers.clear();
            rules().addToReceive(buffers, region, offset, length);
            return postLoneReceive(locked, id, buffers);
        } finally {
            locked.gate.unlock();
        }
    }

    private boolean postLoneReceive(Shard locked, long id, BufferList buffers) {
        DriverReceiveQueue current = receiver();
        if (current == null) {
            requireUsable();
            return false;
        }
        boolean posted;
        try {
            posted = current.postReceive(id, buffers);
            if (posted) {
                current.ringReceive();
            }
        } catch (RuntimeException | Error failure) {
            postFailed(locked, failure, () -> {});
            posted = receiveLedger().hasRoom();
        }
        requireStillHeld(locked);
        if (posted) {
            receiveLedger().add(id, buffers);
        }
        return posted;
    }

    @Override
    public final ReceiveBatch newReceiveBatch() {
        requireUsable();
        return new ReceiveBatchHandle(this);
    }

    /** Posts the ids and buffers of {@code requests} under the gate, and returns the index of the first that was not taken. */
    final int postReceives(WorkRequest[] requests, int from, int to, Runnable onRefused) {
        Shard locked = shard;
        DriverReceiveQueue current = receiver();
        if (current == null) {
            requireUsable();
            return from;
        }
        ReceiveLedger ledger = receiveLedger();
        int next;
        try {
            next = current.postReceives(requests, from, to);
        } catch (RuntimeException | Error failure) {
            postFailed(locked, failure, onRefused);
            next = from + Math.min(to - from, ledger.room());
        }
        requireStillHeld(locked);
        for (int i = from; i < next; i++) {
            ledger.add(requests[i].id, requests[i].buffers);
        }
        return next;
    }

    /**
     * Handles a post that has thrown. Nobody knows how far it came, so if this returns, the requests count as taken, and the recovery
     * ends them. A real card's cannot be ended from here. It may also refuse a request with {@code EINVAL}, and go on.
     */
    final void postFailed(Shard locked, Throwable failure, Runnable onRefused) {
        if (slot.isRealCard()) {
            onRefused.run();
            if (failure instanceof VerbsException refusal && refusal.errno() == Errno.EINVAL) {
                throw refusal;
            }
        }
        objectFailed(locked, failure);
        if (slot.isRealCard()) {
            throw locked.cutShort(failure);
        }
    }

    /** Ends a call that has hung for so long that the device has gone on without it. */
    static void requireStillHeld(Shard locked) {
        if (locked.gate.hasEvictedCaller()) {
            throw locked.cutShort(null);
        }
    }
}
