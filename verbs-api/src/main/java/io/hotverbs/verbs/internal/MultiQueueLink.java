package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.Route;

/**
 * A link with several queues, as a network card has them, so that the shards of a device can send and receive side by side. Each
 * queue is a {@link Link} that one thread at a time uses. A packet arrives in the queue that its queue pair's number names, if there is
 * such a queue. The first queue is the link itself, and also gets the connection manager's packets.
 */
public interface MultiQueueLink extends Link {
    int MAX_QUEUES = 16;

    /** The four bits from here up in a queue pair's number are its queue. Omni-Path reserves the bit above them. */
    int QUEUE_SHIFT = 19;

    static int queueOf(int queuePair) {
        return (queuePair >>> QUEUE_SHIFT) & (MAX_QUEUES - 1);
    }

    int queueCount();

    /** Returns a queue. The link may pass over one that has not been given an {@linkplain #onInterrupt interrupt}. */
    Link queue(int index);

    /** Returns one of the link's lines, of which there are as many as queues. The core asks for each once. */
    default InterruptLine line(int index) {
        return new ParkingLine();
    }

    /**
     * Lets a queue ignore {@link #flush} until it is uncorked, receives or is armed, so that several packets leave in one system call.
     * Returns false if it would gain nothing by that.
     */
    default boolean cork(int index) {
        return false;
    }

    /** Sends what a queue has held back. */
    default void uncork(int index) {}

    /** Returns whether packets pass through this link, and not through a real card. */
    default boolean carriesPackets() {
        return true;
    }

    /** Returns what {@link #acceptBursts} would, and changes nothing. */
    default boolean carriesBursts() {
        return false;
    }

    /** Undoes {@link #acceptBursts}. Bursts that are on their way still arrive. */
    default void refuseBursts() {}

    /** Returns whether a route uses the first queue, whichever queue resolved it. That is so if the peer knows of no others. */
    default boolean isOnFirstQueue(Route route) {
        return false;
    }
}
