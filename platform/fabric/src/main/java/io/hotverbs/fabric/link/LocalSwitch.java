package io.hotverbs.fabric.link;

import static io.hotverbs.verbs.Errno.EEXIST;
import static io.hotverbs.verbs.Errno.EHOSTUNREACH;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Joins cards within one process. */
public final class LocalSwitch {
    private record Cable(LaneLink sender, TxLane tx, LaneLink receiver, RxLane rx) {}

    private final Map<Gid, LaneLink> links = new HashMap<>();
    private final List<Cable> cables = new ArrayList<>();
    private final Map<LaneLink, Set<Gid>> groupsByLink = new LinkedHashMap<>();
    private volatile Map<Gid, List<Gid>> membersByGroup = Map.of();

    public LocalSwitch() {}

    /** Returns a new link that reaches every card on this switch, or throws {@code EEXIST} if the address is taken. */
    public synchronized LaneLink plug(Gid address) {
        if (links.containsKey(address)) {
            throw new VerbsException(EEXIST, "another card on the local link has the address " + address);
        }
        var link = new LaneLink("local", address, Port::new);
        links.put(address, link);
        return link;
    }

    private synchronized TxLane connect(LaneLink sender, Gid destination) {
        LaneLink receiver = links.get(destination);
        if (receiver == null) {
            throw new VerbsException(EHOSTUNREACH, "no card on the local link has the address " + destination);
        }
        Lane lane = Lane.allocate();
        var tx = new TxLane(destination, lane, receiver::interrupt, sender);
        cables.add(new Cable(sender, tx, receiver, receiver.addRxLane(sender.address(), lane)));
        return tx;
    }

    private synchronized void setGroupsOf(LaneLink link, Set<Gid> groups) {
        groupsByLink.compute(link, (_, _) -> groups.isEmpty() ? null : groups);
        Map<Gid, List<Gid>> members = new HashMap<>();
        groupsByLink.forEach((member, joined) -> joined.forEach(
                group -> members.computeIfAbsent(group, _ -> new ArrayList<>()).add(member.address())));
        membersByGroup = members;
    }

    private synchronized void pull(LaneLink link) {
        links.remove(link.address(), link);
        setGroupsOf(link, Set.of());
        for (Iterator<Cable> remaining = cables.iterator(); remaining.hasNext(); ) {
            Cable cable = remaining.next();
            if (cable.sender().equals(link)) {
                cable.receiver().onSenderGone(cable.rx());
                remaining.remove();
            } else if (cable.receiver().equals(link)) {
                cable.sender().onReceiverGone(cable.tx());
                remaining.remove();
            }
        }
    }

    private final class Port implements Medium {
        private final LaneLink link;

        Port(LaneLink link) {
            this.link = link;
        }

        @Override
        public TxLane openLaneTo(Gid destination) {
            return connect(link, destination);
        }

        @Override
        public boolean carriesMulticast() {
            return true;
        }

        @Override
        public void setGroups(Set<Gid> groups) {
            setGroupsOf(link, groups);
        }

        @Override
        public Route routeToGroup(Gid group) {
            return new GroupRoute(group, link, () -> membersByGroup.getOrDefault(group, List.of()));
        }

        @Override
        public void close() {
            pull(link);
        }
    }
}
