package io.hotverbs.verbs;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes a completion queue to create. */
public final class CompletionQueueSpec {
    private final int capacity;
    private @Nullable CompletionChannel channel;
    private @Nullable Object attachment;
    private int vector;
    private boolean coalescesPosts;

    private CompletionQueueSpec(int capacity) {
        this.capacity = capacity;
    }

    /** Starts a queue with room for at least {@code capacity} entries. */
    public static CompletionQueueSpec of(int capacity) {
        return new CompletionQueueSpec(capacity);
    }

    /** Sets where the queue's events go. */
    public CompletionQueueSpec channel(CompletionChannel events) {
        channel = events;
        return this;
    }

    /** Sets what {@link CompletionQueue#attachment} returns ({@code cq_context}). */
    public CompletionQueueSpec attachment(Object anything) {
        attachment = anything;
        return this;
    }

    /** Sets the interrupt vector, from 0 to below {@link Limit#COMPLETION_VECTORS}. The default is 0. */
    public CompletionQueueSpec vector(int index) {
        vector = index;
        return this;
    }

    /**
     * Lets the device hold packets back while a poll hands several completions to its handler, and send them together when the poll
     * returns. The requests that the handler posts, or the threads that it wakes, then share a system call on the link {@code udp}. It
     * suits a handler that is quick: one that is not delays other queues' packets too, by up to about a millisecond.
     *
     * @since 1.1
     */
    public CompletionQueueSpec coalescePosts() {
        coalescesPosts = true;
        return this;
    }

    /** Returns the capacity asked for. */
    public int capacity() {
        return capacity;
    }

    /** Returns the channel, if one was set. */
    public Optional<CompletionChannel> channel() {
        return Optional.ofNullable(channel);
    }

    /** Returns the attachment, or null. */
    public @Nullable Object attachment() {
        return attachment;
    }

    /** Returns the interrupt vector. */
    public int vector() {
        return vector;
    }

    /**
     * Returns whether {@link #coalescePosts} was called.
     *
     * @since 1.1
     */
    public boolean coalescesPosts() {
        return coalescesPosts;
    }
}
