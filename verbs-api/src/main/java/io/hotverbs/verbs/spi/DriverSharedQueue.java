package io.hotverbs.verbs.spi;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.SharedReceiveQueue;
import io.hotverbs.verbs.VerbsException;
import org.osgi.annotation.versioning.ConsumerType;

/** A driver's side of a {@link SharedReceiveQueue}. */
@ConsumerType
public interface DriverSharedQueue extends DriverReceiveQueue {
    /** Returns how many receives fit. */
    int depth();

    /** Returns how many buffers one receive may name. */
    int buffersPerReceive();

    /** Returns the armed limit, or 0. */
    int limit();

    /** Arms the limit event, or disarms it with 0. */
    void armLimit(int limit);

    /** Changes the depth, or refuses with {@code EINVAL} if the posted receives would not fit. */
    default void resize(int depth) {
        throw new VerbsException(EOPNOTSUPP, "the provider has no resizing");
    }
}
