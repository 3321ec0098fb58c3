package io.hotverbs.verbs;

import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A {@link Batch} for the send queue. Each verb starts a request that means what it does on {@link QueuePair}, and
 * {@link #buffer} adds to the newest one.
 *
 * {@snippet :
 * batch.write(1, remote, 0, NONE).buffer(header, 0, 16).buffer(body, 0, length)
 *         .sendWithImmediate(2, sequence, SIGNALED)
 *         .post();
 * }
 */
@ProviderType
public interface SendBatch extends Batch {
    /** Starts a SEND. */
    SendBatch send(long id, SendFlags flags);

    /** Starts a SEND with immediate data. */
    SendBatch sendWithImmediate(long id, int immediate, SendFlags flags);

    /** Starts a SEND that invalidates the peer's {@code remoteKey}. */
    SendBatch sendWithInvalidate(long id, int remoteKey, SendFlags flags);

    /** Starts a WRITE. */
    SendBatch write(long id, RemoteRegion target, long targetOffset, SendFlags flags);

    /** Starts a WRITE with immediate data. */
    SendBatch writeWithImmediate(long id, RemoteRegion target, long targetOffset, int immediate, SendFlags flags);

    /** Starts a READ. */
    SendBatch read(long id, RemoteRegion source, long sourceOffset, SendFlags flags);

    /** Starts a compare-and-swap, which needs 8 bytes of buffer. */
    SendBatch compareAndSwap(
            long id, RemoteRegion target, long targetOffset, long expected, long update, SendFlags flags);

    /** Starts a fetch-and-add, which needs 8 bytes of buffer. */
    SendBatch fetchAndAdd(long id, RemoteRegion target, long targetOffset, long addend, SendFlags flags);

    /** Gives the newest request its destination, which each SEND on a UD pair needs. */
    SendBatch to(Destination destination);

    /** * Adds a scatter/gather entry to the newest request. For an {@link SendFlags#INLINE} request it copies the bytes now.
     *
     * @throws VerbsException {@code EINVAL} past {@link QueuePairCapacity#sendBuffers}, or with no request pending
     */
    SendBatch buffer(MemoryRegion region, long offset, long length);

    /**
     * Copies {@code data}, which need not be registered and may be on the heap, to the end of the newest request.
     *
     * @throws VerbsException {@code EINVAL} unless that request is {@link SendFlags#INLINE} and the bytes fit
     */
    SendBatch inline(MemorySegment data);
}
