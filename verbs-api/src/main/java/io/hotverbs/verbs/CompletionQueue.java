package io.hotverbs.verbs;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Where finished requests are reported ({@code ibv_cq}). Any number of queue pairs may share one. */
@ProviderType
public interface CompletionQueue extends AutoCloseable {
    /** Returns how many unpolled entries fit. */
    int capacity();

    /**
     * Hands up to {@code max} completions to {@code handler}, oldest first and each once, and returns how many. It does
     * not wait for any, and may hand over fewer than are ready. When none is ready, the caller first does a bounded
     * round of the device's work.
     *
     * <p>The handler runs on the calling thread with no lock held, so it may call any verb. If it throws, the exception
     * passes through, and the completions that it has not seen stay for the next poll. What a completed request wrote
     * to memory is visible to the handler.
     *
     * @throws VerbsException {@code EINVAL} for a negative {@code max}; {@code EOVERFLOW} once the queue has been
     *     overrun and the entries from before are polled
     */
    int poll(int max, CompletionHandler handler);

    /** Returns what the queue was created with as its attachment, or null. */
    @Nullable
    Object attachment();

    /**
     * Asks for one event on the queue's channel, when the next completion is added ({@code ibv_req_notify_cq}).
     *
     * @throws VerbsException {@code EINVAL} if the queue has no channel
     */
    void arm();

    /** Arms as {@link #arm} does, but only for a failure or a message sent with {@link SendFlags#SOLICITED}. It never narrows an {@link #arm}. */
    void armSolicited();

    /**
     * Changes the capacity to at least {@code capacity}, keeping the entries.
     *
     * @throws VerbsException {@code EINVAL} for a capacity below 1, below the number of unpolled entries or above
     *     {@link Limit#COMPLETION_QUEUE_CAPACITY}
     */
    void resize(int capacity);

    /** * Frees the queue and the entries in it.
     *
     * @throws VerbsException {@code EBUSY} while a queue pair reports to it
     */
    @Override
    void close();
}
