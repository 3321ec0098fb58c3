package io.hotverbs.verbs;

import org.osgi.annotation.versioning.ProviderType;

/** A {@link Batch} of receives. */
@ProviderType
public interface ReceiveBatch extends Batch {
    /** Starts a receive. Without buffers it takes an empty SEND or a WRITE with immediate data. */
    ReceiveBatch receive(long id);

    /**
     * Adds a scatter entry to the newest receive. Entries are filled in order.
     *
     * @throws VerbsException {@code EINVAL} past {@link QueuePairCapacity#receiveBuffers}, or with no receive pending
     */
    ReceiveBatch buffer(MemoryRegion region, long offset, long length);
}
