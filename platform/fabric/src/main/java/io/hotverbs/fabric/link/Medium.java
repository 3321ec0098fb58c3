package io.hotverbs.fabric.link;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.verbs.internal.ParkingLine;
import io.hotverbs.verbs.spi.Route;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** What joins a {@link LaneLink} to its peers: it sets up lanes, and tells the link when a peer has gone. */
interface Medium {
    /** Sets up a lane to a peer, or throws {@code EHOSTUNREACH}, or {@code ENOMEM} if either end lacks something. */
    TxLane openLane(LaneQueue from, LaneAddress to);

    void close();

    /** Ends the lanes from a card that cannot be answered, and tells it why. */
    void refuse(Gid source, VerbsException why);

    default boolean carriesMulticast() {
        return false;
    }

    default void setGroups(Set<Gid> groups) {
        throw noMulticast();
    }

    default Route routeToGroup(Gid group) {
        throw noMulticast();
    }

    static VerbsException noSuchCard(String kind, Gid address, Collection<Gid> cards) {
        int most = 8;
        List<String> others = cards.stream().map(Gid::toString).sorted().toList();
        return new VerbsException(
                Errno.EHOSTUNREACH,
                "no card on the " + kind + " link has the address " + address + "; there are "
                        + others.stream().limit(most).toList()
                        + (others.size() > most ? " and " + (others.size() - most) + " more" : ""));
    }

    private static VerbsException noMulticast() {
        return new VerbsException(EOPNOTSUPP, "only the local link carries multicast");
    }

    /** Implements {@link MultiQueueLink#line}. */
    default InterruptLine line(int index) {
        return new ParkingLine();
    }
}
