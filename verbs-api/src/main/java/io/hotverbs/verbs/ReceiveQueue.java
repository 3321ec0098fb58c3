package io.hotverbs.verbs;

import org.osgi.annotation.versioning.ProviderType;

/** Where receives are posted: a {@link QueuePair}, or a {@link SharedReceiveQueue}. */
@ProviderType
public interface ReceiveQueue {
    /**
     * Posts a buffer for an incoming message. The region needs {@link Access#LOCAL_WRITE}.
     *
     * @return false if the queue is full or the device is parked
     */
    boolean receive(long id, MemoryRegion region, long offset, long length);

    /** Returns a new, reusable list of receives. */
    ReceiveBatch newReceiveBatch();
}
