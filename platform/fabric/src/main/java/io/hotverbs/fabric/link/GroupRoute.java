package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Supplier;

/** The way to a multicast group: a copy of each packet for each member. A member whose lane is full misses it. */
final class GroupRoute implements Route {
    private static final int MAX_DATAGRAM_BYTES = 16 * 1024;

    private final Gid group;
    private final LaneLink link;
    private final Supplier<List<Gid>> members;
    private final MemorySegment packet = Arena.ofAuto().allocate(MAX_DATAGRAM_BYTES);
    private int length;

    GroupRoute(Gid group, LaneLink link, Supplier<List<Gid>> members) {
        this.group = group;
        this.link = link;
        this.members = members;
    }

    @Override
    public Gid destination() {
        return group;
    }

    @Override
    public MemorySegment buffer() {
        return packet;
    }

    @Override
    public long claim(int packetLength) {
        length = packetLength;
        return 0;
    }

    @Override
    public void commit() {
        List<Gid> current = members.get();
        for (int i = 0; i < current.size(); i++) {
            try {
                link.firstLaneTo(current.get(i)).sendToGroup(group, packet, length);
            } catch (VerbsException _) {
                // That member's card has just been pulled.
            }
        }
    }

    @Override
    public boolean isPaused() {
        return false;
    }
}
