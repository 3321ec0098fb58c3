package io.hotverbs.core.handle;

import io.hotverbs.core.progress.Shard;
import io.hotverbs.core.rules.RequestRules;
import io.hotverbs.verbs.Capability;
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

    @Override
    public final boolean receive(long id, MemoryRegion region, long offset, long length) {
        Shard locked = lock();
        try {
            BufferList buffers = locked.request.buffers;
            buffers.clear();
            rules().addToReceive(buffers, region, offset, length);
            return postLoneReceive(id, buffers);
        } finally {
            locked.gate.unlock();
        }
    }

    private boolean postLoneReceive(long id, BufferList buffers) {
        DriverReceiveQueue current = receiver();
        if (current == null) {
            requireUsable();
            return false;
        }
        try {
            boolean posted = current.postReceive(id, buffers);
            if (posted) {
                current.ringReceive();
            }
            return posted;
        } catch (RuntimeException | Error failure) {
            throw shard.postFailed(failure);
        }
    }

    @Override
    public final ReceiveBatch newReceiveBatch() {
        requireUsable();
        return new ReceiveBatchHandle(this);
    }

    /** Posts the ids and buffers of {@code requests} under the gate, and returns the index of the first that was not taken. */
    final int postReceives(WorkRequest[] requests, int from, int to, Runnable onRefused) {
        DriverReceiveQueue current = receiver();
        if (current == null) {
            requireUsable();
            return from;
        }
        try {
            return current.postReceives(requests, from, to);
        } catch (RuntimeException | Error failure) {
            VerbsException outcome = shard.postFailed(failure);
            onRefused.run();
            throw outcome;
        }
    }
}
