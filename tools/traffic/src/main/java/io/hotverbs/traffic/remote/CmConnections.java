package io.hotverbs.traffic.remote;

import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import java.time.Duration;

/** Makes connections through the connection manager, as a client or as a server. */
public final class CmConnections {

    private static final Duration FOR_EVER = Duration.ofDays(365_000);

    private CmConnections() {}

    public static Listener listen(Context context, Meeting meeting) {
        Listener listener = context.listen(meeting.port(), 1024);
        meeting.notices().accept("Waiting on " + meeting.device().gid() + " port " + listener.port());
        return listener;
    }

    public static ConnectionRequest nextRequest(Listener listener) {
        return Waits.on(() -> listener.await(FOR_EVER)).orElseThrow();
    }

    public static Connection dial(Context context, QueuePair pair, Meeting meeting, ConnectionOptions options) {
        return Waits.on(
                context.dial(
                                pair,
                                requireNonNull(meeting.server()),
                                meeting.port(),
                                options.withTimeout(meeting.patience()))::awaitEstablished);
    }

    public static ConnectionOptions optionsFor(QueuePairAttributes path) {
        ConnectionOptions options = ConnectionOptions.DEFAULT;
        for (QueuePairAttribute<?> attribute : path.mask()) {
            options = with(options, attribute, path);
        }
        return options;
    }

    private static <T> ConnectionOptions with(
            ConnectionOptions options, QueuePairAttribute<T> attribute, QueuePairAttributes path) {
        return options.with(attribute, path.get(attribute));
    }

    public static boolean hasEnded(Connection connection) {
        return connection.state() != ConnectionState.CONNECTING && connection.state() != ConnectionState.ESTABLISHED;
    }
}
