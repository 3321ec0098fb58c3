package io.hotverbs.verbs.spi;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.VerbsException;
import java.util.function.IntSupplier;
import org.osgi.annotation.versioning.ConsumerType;

/** A driver's side of a {@link CompletionQueue}. */
@ConsumerType
public interface DriverCompletionQueue extends DriverObject {
    /** What {@link #poll} returns when entries have been lost to an overrun and none from before is left. */
    int OVERRUN = -1;

    /** Returns how many unpolled entries fit. */
    int capacity();

    /** Moves up to {@code max} entries, which is at least 1, to the start of {@code into}, oldest first. Returns how many, or {@link #OVERRUN}. */
    int poll(CompletionEntry[] into, int max);

    /**
     * As {@link #poll(CompletionEntry[], int)}, but if the queue is empty, it first runs {@code round} once. That calls
     * {@link Driver#progress} and returns its result. A driver may write what completes meanwhile straight to {@code into}.
     *
     * @since 1.1
     */
    default int poll(CompletionEntry[] into, int max, IntSupplier round) {
        int count = poll(into, max);
        return count == 0 && round.getAsInt() > 0 ? poll(into, max) : count;
    }

    /** Asks for one {@link Host#notifyCompletion}, at the next entry, or the next that is solicited or a failure. */
    default void arm(boolean solicitedOnly) {
        throw new VerbsException(EOPNOTSUPP, "the provider has no completion events");
    }

    /** Changes the capacity, or refuses with {@code EINVAL} if the entries would not fit. */
    default void resize(int capacity) {
        throw new VerbsException(EOPNOTSUPP, "the provider has no resizing");
    }
}
