package io.hotverbs.verbs;

import java.time.Duration;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** One user's view of a device ({@code ibv_context}), and the owner of all that is made through it. */
@ProviderType
public interface Context extends AutoCloseable {
    /** Returns the device that this context was opened on. */
    Device device();

    /**
     * Creates a protection domain.
     *
     * @throws VerbsException {@code ENOMEM} past {@link Limit#PROTECTION_DOMAINS}
     */
    ProtectionDomain createProtectionDomain();

    /**
     * Creates a completion queue with room for at least {@code capacity} entries. A queue as large as all the work
     * queues that report to it together cannot overrun.
     *
     * @throws VerbsException {@code EINVAL} for a capacity below 1 or above {@link Limit#COMPLETION_QUEUE_CAPACITY};
     *     {@code ENOMEM} past {@link Limit#COMPLETION_QUEUES}
     */
    default CompletionQueue createCompletionQueue(int capacity) {
        return createCompletionQueue(CompletionQueueSpec.of(capacity));
    }

    /**
     * Creates a completion queue as {@link #createCompletionQueue(int)} does, with more choices.
     *
     * @throws VerbsException also {@code EINVAL} for a vector that does not exist, or a channel that is closed or from
     *     another context
     */
    CompletionQueue createCompletionQueue(CompletionQueueSpec spec);

    /** Creates a completion channel. */
    CompletionChannel createCompletionChannel();

    /**
     * Waits for an event of the device, its ports or this context's objects, or returns nothing after {@code timeout}.
     * Each event goes to one caller. Those of an object that has been closed are dropped.
     *
     * @throws VerbsException {@code ENOENT} if the context is closed; {@code ENODEV} once {@code DEVICE_FATAL} has been
     *     taken; both also while waiting
     */
    Optional<AsyncEvent> awaitEvent(Duration timeout) throws InterruptedException;

    /** Closes everything that was made through this context. */
    @Override
    void close();
}
