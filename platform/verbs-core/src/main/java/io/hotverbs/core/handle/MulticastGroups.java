package io.hotverbs.core.handle;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.VerbsException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The multicast groups of one queue pair. The link is in a group while any pair is. Used under the control lock and the pair's gate. */
final class MulticastGroups {
    private final DeviceParts device;
    private Set<Gid> groups = Set.of();

    MulticastGroups(DeviceParts device) {
        this.device = device;
    }

    Set<Gid> groups() {
        return groups;
    }

    void join(Gid group) {
        if (!group.isMulticast()) {
            throw new VerbsException(EINVAL, group + " is not the address of a multicast group");
        }
        Map<Gid, Integer> joined = device.inventory.groups;
        if (!joined.containsKey(group)) {
            device.slot.limits().requireRoom(joined.size(), Limit.MULTICAST_GROUPS);
        }
        if (!groups.contains(group)) {
            groups = Stream.concat(groups.stream(), Stream.of(group)).collect(Collectors.toUnmodifiableSet());
            tally(group, 1);
        }
    }

    void leave(Gid group) {
        if (!groups.contains(group)) {
            throw new VerbsException(EINVAL, "the queue pair is not in the group " + group);
        }
        groups = groups.stream().filter(other -> !other.equals(group)).collect(Collectors.toUnmodifiableSet());
        tally(group, -1);
    }

    /** Undoes a change that the card has refused. */
    void goBackTo(Set<Gid> earlier) {
        groups.stream().filter(group -> !earlier.contains(group)).forEach(this::leave);
        earlier.forEach(this::join);
    }

    private void tally(Gid group, int change) {
        Map<Gid, Integer> joined = device.inventory.groups;
        joined.merge(group, change, (count, _) -> count + change == 0 ? null : count + change);
        device.card.link().setGroups(Set.copyOf(joined.keySet()));
    }
}
