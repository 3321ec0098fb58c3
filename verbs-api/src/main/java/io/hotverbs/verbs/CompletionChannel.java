package io.hotverbs.verbs;

import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Lets a thread sleep until an armed completion queue has something ({@code ibv_comp_channel}). Queues may share one. */
@ProviderType
public interface CompletionChannel extends AutoCloseable {
    /**
     * Waits for an event and returns its queue, or nothing after {@code timeout}. Each event goes to one caller, and
     * needs no acknowledgement. A virtual thread gives up its carrier while it waits.
     *
     * <p>The caller does the device's work meanwhile. It polls for a moment if that has paid off lately, and then sleeps until
     * something arrives.
     *
     * <p>Entries that were in a queue before it was armed cause no event, so arm, poll until empty, and then wait.
     * A queue has at most one event waiting, and may get one without an entry when a parked device resumes.
     *
     * @throws VerbsException {@code ENOENT} or {@code ENODEV} if the channel is closed or the device lost, also while
     *     waiting
     */
    Optional<CompletionQueue> await(Duration timeout) throws InterruptedException;

    /**
     * Has one {@link #await} return nothing: one that is waiting, or else the next that finds no event. It never throws.
     *
     * @since 1.1
     */
    void wakeup();

    /**
     * Returns a non-blocking channel for an event loop's selector, which is readable while {@link #await} would not wait. Do not
     * read it. Instead, call {@code await(Duration.ZERO)} until that returns nothing, each time before you select. It is closed
     * with this channel.
     *
     * @since 1.1
     */
    SelectableChannel selectable();

    /**
     * Frees the channel.
     *
     * @throws VerbsException {@code EBUSY} while a completion queue uses it
     */
    @Override
    void close();
}
