package io.hotverbs.verbs.spi;

import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Something that a driver created, and whose state can be handed to a successor. Checkpoint and restore run while
 * traffic waits, so keep them small: rings stay where they are, and neither method may write to them.
 */
@ConsumerType
public interface DriverObject {
    /** Returns the most bytes that {@link #checkpoint} can write, in any state. */
    int checkpointBytes();

    /** Writes all state that is not in the rings or the configuration, with timers as time remaining. Changes nothing. */
    void checkpoint(ByteBuffer out, long nowNs);

    /** Reads, into a new and configured object, exactly what a predecessor's {@link #checkpoint} wrote. On a scratch card
     * the core may repeat this, only to have it compiled. It then ignores an exception, and discards the driver. */
    void restore(ByteBuffer in);

    /**
     * Returns whether no call that has thrown has left this object half changed. The core asks only after a call to the driver has
     * thrown. It carries an intact object on by a {@link #checkpoint}, and may first poll it or close it. Any other is made anew on
     * empty rings, and a queue pair then goes to the error state. If no queue pair is carried on, {@link Host#cardMemory} is zeroed.
     *
     * @since 1.1
     */
    default boolean isIntact() {
        return false;
    }

    /** Destroys the object. */
    void close();
}
