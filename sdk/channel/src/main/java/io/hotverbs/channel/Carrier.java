package io.hotverbs.channel;

import io.hotverbs.channel.protocol.RcConnection;
import io.hotverbs.verbs.Connection;
import org.jspecify.annotations.Nullable;

/** The connection that carries a stream for now, with its seat in a hub. */
final class Carrier {
    final Hub hub;
    final RcConnection connection;
    final ResumableStream stream;

    /** Null until it has been dialled or accepted. */
    volatile @Nullable Connection cmId;

    /** Whether it carries its stream, and nothing is overdue. */
    volatile boolean isWell;

    /** Only the {@link Watchdog} uses it. */
    long probedNs = System.nanoTime();

    Carrier(Hub hub, RcConnection connection, ResumableStream stream) {
        this.hub = hub;
        this.connection = connection;
        this.stream = stream;
    }

    /** Gives up all but the queue pair and its regions, which the stream closes in between. */
    void close(Runnable closeConnection) {
        hub.remove(this);
        closeConnection.run();
        Connection own = cmId;
        if (own != null) {
            own.close();
        }
        hub.shared.release();
    }
}
