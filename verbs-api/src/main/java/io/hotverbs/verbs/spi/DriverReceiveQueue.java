package io.hotverbs.verbs.spi;

import io.hotverbs.verbs.ReceiveQueue;
import org.osgi.annotation.versioning.ConsumerType;

/** A driver's side of a {@link ReceiveQueue}. */
@ConsumerType
public interface DriverReceiveQueue extends DriverObject {
    /** Copies a receive into the queue, or returns false if that is full. */
    boolean postReceive(long id, BufferList buffers);

    /** Announces the receives posted since the last call. */
    void ringReceive();
}
