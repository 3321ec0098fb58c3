package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.spi.Link;

/**
 * Where the thread that serves some of a link's queues sleeps. An arrival in a queue that has been {@linkplain Link#arm armed}
 * either ends the sleep directly, or runs the queue's {@linkplain Link#onInterrupt interrupt}, which must {@link #raise} the line.
 */
public interface InterruptLine {
    /**
     * Sleeps until an arrival, {@link #raise}, an interrupt of the thread or the timeout, and may also return without cause.
     * One thread at a time calls it.
     *
     * @param queues a bit for each queue whose arrivals count
     * @param timeoutNs {@link Long#MAX_VALUE} for no limit
     */
    void sleep(int queues, long timeoutNs);

    /** Ends the present sleep, or else the next. Any thread may call it, also after the link has closed. */
    void raise();
}
