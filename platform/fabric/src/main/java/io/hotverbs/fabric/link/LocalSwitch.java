package io.hotverbs.fabric.link;

import static io.hotverbs.verbs.Errno.EEXIST;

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
    private record Cable(TxLane tx, RxLane rx) {}

    private final Map<Gid, LaneLink> links = new HashMap<>();
    private final List<Cable> cables = new ArrayList<>();
    private final Map<LaneLink, Set<Gid>> groupsByLink = new LinkedHashMap<>();
    private volatile Map<Gid, List<Gid>> membersByGroup = Map.of();

    public LocalSwitch() {}

    /** As {@link #plug(Gid, int)}, with one queue. */
    public LaneLink plug(Gid address) {
        return plug(address, 1);
    }

    /** Returns a new link that reaches every card on this switch, or throws {@code EEXIST} if the address is taken. */
    public synchronized LaneLink plug(Gid address, int queues) {
        if (links.containsKey(address)) {
            throw new VerbsException(EEXIST, "another card on the local link has the address " + address);
        }
        var link = new LaneLink("local", address, queues, Port::new);
        links.put(address, link);
        return link;
    }

    private synchronized TxLane connect(LaneQueue from, LaneAddress to) {
        LaneLink receiver = links.get(to.card());
        if (receiver == null) {
            throw Medium.noSuchCard("local", to.card(), links.keySet());
        }
        Lane lane = Lane.allocate();
        RxLane rx = receiver.addRxLane(from.link.address(), to.queue(), lane);
        var tx = new TxLane(from, to.card(), receiver.queueCount(), lane, rx.queue::interrupt);
        cables.add(new Cable(tx, rx));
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
            if (cable.tx().queue.link.equals(link)) {
                cable.rx().queue.onSenderGone(cable.rx());
                remaining.remove();
            } else if (cable.rx().queue.link.equals(link)) {
                cable.tx().queue.onReceiverGone(cable.tx());
                remaining.remove();
            }
        }
    }

    private synchronized void cut(Gid source, LaneLink receiver, VerbsException why) {
        for (Cable cable : List.copyOf(cables)) {
            if (cable.rx().source.equals(source)
                    && cable.rx().queue.link.equals(receiver)
                    && cable.rx().queue.isFirst()) {
                cable.tx().refusal = why;
                cable.tx().queue.onReceiverGone(cable.tx());
                cable.rx().queue.onSenderGone(cable.rx());
                cables.remove(cable);
            }
        }
    }

    private final class Port implements Medium {
        private final LaneLink link;

        Port(LaneLink link) {
            this.link = link;
        }

        @Override
        public TxLane openLane(LaneQueue from, LaneAddress to) {
            return connect(from, to);
        }

        @Override
        public void refuse(Gid source, VerbsException why) {
            cut(source, link, why);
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
