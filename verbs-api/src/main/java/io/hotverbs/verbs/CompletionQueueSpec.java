package io.hotverbs.verbs;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes a completion queue to create. */
public final class CompletionQueueSpec {
    private final int capacity;
    private @Nullable CompletionChannel channel;
    private @Nullable Object attachment;
    private int vector;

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
}
