package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.internal.PacketSource;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.Route;

/** How one queue of a port sends and receives. */
public interface QueueIo extends PacketSource {
    /** Implements {@link Link#resolve(Gid, QueuePairAttributes)}. */
    Route resolve(Gid destination, QueuePairAttributes path);

    /** Implements {@link Link#flush}. */
    void flush();
}
