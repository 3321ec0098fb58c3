package io.hotverbs.verbs;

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
     * <p>Entries that were in a queue before it was armed cause no event, so arm, poll until empty, and then wait.
     * A queue has at most one event waiting, and may get one without an entry when a parked device resumes.
     *
     * @throws VerbsException {@code ENOENT} or {@code ENODEV} if the channel is closed or the device lost, also while
     *     waiting
     */
    Optional<CompletionQueue> await(Duration timeout) throws InterruptedException;

    /**
     * Frees the channel.
     *
     * @throws VerbsException {@code EBUSY} while a completion queue uses it
     */
    @Override
    void close();
}
