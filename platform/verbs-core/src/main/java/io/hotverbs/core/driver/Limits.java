package io.hotverbs.core.driver;

import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.ENOMEM;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Link;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** A driver's limits and capabilities, copied so that they can be asked for while there is no driver. */
public final class Limits {
    static final Limits NONE = new Limits();

    private final Map<Limit, Long> values = new EnumMap<>(Limit.class);

    private final Set<Capability> capabilities = EnumSet.noneOf(Capability.class);

    private Limits() {}

    /** Asks a driver about what its API level has. Any newer limit is 0, and any newer capability is missing. */
    public Limits(Driver driver, ApiLevel level, Link link) {
        level.limits().forEach(limit -> values.put(limit, driver.limit(limit)));
        values.merge(Limit.MTU_BYTES, (long) link.mtu().bytes(), Math::min);
        values.merge(Limit.GID_SLOTS, 1L, Math::max);
        values.merge(Limit.PARTITION_KEYS, 1L, Math::max);

        level.capabilities().stream().filter(driver::supports).forEach(capabilities::add);
        capabilities.remove(Capability.CONNECTION_MANAGER);
        if (link.connectionManager().isPresent()) {
            capabilities.add(Capability.CONNECTION_MANAGER);
        }
        if (!link.carriesMulticast()) {
            capabilities.remove(Capability.MULTICAST);
        }
    }

    public boolean supports(Capability capability) {
        return capabilities.contains(capability);
    }

    public long get(Limit limit) {
        return values.getOrDefault(limit, 0L);
    }

    public void require(String what, long value, long least, Limit limit) {
        requireRange(what, value, least, get(limit));
    }

    public void require(QueuePairCapacity capacity) {
        require("sendDepth", capacity.sendDepth(), 0, Limit.QUEUE_DEPTH);
        require("receiveDepth", capacity.receiveDepth(), 0, Limit.QUEUE_DEPTH);
        require("sendBuffers", capacity.sendBuffers(), 1, Limit.BUFFERS_PER_REQUEST);
        require(
                "receiveBuffers",
                capacity.receiveBuffers(),
                Math.min(1, capacity.receiveDepth()),
                Limit.BUFFERS_PER_REQUEST);
        require("inlineBytes", capacity.inlineBytes(), 0, Limit.INLINE_BYTES);
    }

    /** Refuses one more of something that the device has {@code count} of. */
    public void requireRoom(int count, Limit limit) {
        if (count >= get(limit)) {
            throw new VerbsException(ENOMEM, "the device's limit of " + get(limit) + " " + limit + " is used up");
        }
    }

    public static void requireRange(String what, long value, long least, long most) {
        if (value < least || value > most) {
            throw outOfRange(what, value, least, most);
        }
    }

    private static VerbsException outOfRange(String what, long value, long least, long most) {
        String range = most == Long.MAX_VALUE ? "at least " + least : "from " + least + " to " + most;
        return new VerbsException(EINVAL, what + " must be " + range + ", not " + value);
    }
}
