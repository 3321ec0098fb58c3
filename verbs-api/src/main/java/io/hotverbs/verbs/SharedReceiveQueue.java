package io.hotverbs.verbs;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Receives that any of several queue pairs may take ({@code ibv_srq}). Each completes on the receive completion queue
 * of the pair that took it. Their regions belong to this queue's protection domain.
 */
@ProviderType
public interface SharedReceiveQueue extends ReceiveQueue, AutoCloseable {
    /** Returns how many receives fit, which is no fewer than were asked for. */
    int depth();

    /** Returns how many buffers one receive may name. */
    int buffersPerReceive();

    /** Returns the armed limit, or 0 if there is none or it has been reached. */
    int limit();

    /**
     * Asks for one {@link AsyncEvent.Type#SRQ_LIMIT_REACHED}, when a message next leaves fewer than {@code limit}
     * receives. 0 disarms.
     *
     * @throws VerbsException {@code EINVAL} for a limit that is negative or above the depth
     */
    void armLimit(int limit);

    /**
     * Changes the depth, keeping the posted receives.
     *
     * @throws VerbsException {@code EINVAL} for a depth below 1, below the number posted or the armed limit, or above
     *     {@link Limit#SHARED_QUEUE_DEPTH}
     */
    void resize(int depth);

    /**
     * Frees the queue and drops its receives.
     *
     * @throws VerbsException {@code EBUSY} while a queue pair uses it
     */
    @Override
    void close();
}
