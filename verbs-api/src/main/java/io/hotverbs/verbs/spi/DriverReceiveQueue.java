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

    /** As {@link DriverQueuePair#postSends}, for the ids and buffers of receives. */
    default int postReceives(WorkRequest[] requests, int from, int to) {
        int next = from;
        while (next < to && postReceive(requests[next].id, requests[next].buffers)) {
            next++;
        }
        if (next > from) {
            ringReceive();
        }
        return next;
    }
}
