package io.hotverbs.fabric.link;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.verbs.internal.ParkingLine;
import io.hotverbs.verbs.spi.Route;
import java.util.Set;

/** What joins a {@link LaneLink} to its peers: it sets up lanes, and tells the link when a peer has gone. */
interface Medium {
    /** Sets up a lane to a peer, or throws {@code EHOSTUNREACH}. */
    TxLane openLane(LaneQueue from, LaneAddress to);

    void close();

    default boolean carriesMulticast() {
        return false;
    }

    default void setGroups(Set<Gid> groups) {
        throw noMulticast();
    }

    default Route routeToGroup(Gid group) {
        throw noMulticast();
    }

    private static VerbsException noMulticast() {
        return new VerbsException(EOPNOTSUPP, "only the local link carries multicast");
    }

    /** Implements {@link MultiQueueLink#line}. */
    default InterruptLine line(int index) {
        return new ParkingLine();
    }
}
