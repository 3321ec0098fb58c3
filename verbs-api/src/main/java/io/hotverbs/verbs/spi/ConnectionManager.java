package io.hotverbs.verbs.spi;

import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.QueuePair;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Connects a card's queue pairs, through their public verbs. The core has checked all arguments, and has filled the
 * options' attributes with every default. It closes what this returns when the context closes or the device is lost,
 * perhaps under the device's lock, so closing must not block or use a pair. Before a disconnect, it has moved the pair to ERROR.
 */
@ConsumerType
public interface ConnectionManager {

    /** Implements {@link Context#listen(int, int)}. */
    Listener listen(int port, int backlog);

    /** Implements {@link Context#dial(QueuePair, Gid, int, ConnectionOptions)}, for a pair that is in INIT. */
    Connection dial(QueuePair pair, Gid peer, int port, ConnectionOptions options);
}
