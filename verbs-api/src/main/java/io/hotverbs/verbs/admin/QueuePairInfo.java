package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A queue pair at one moment.
 *
 * @param number its number on its device
 * @param type its transport service
 * @param state its state
 * @param peer the address that it is connected to, or null
 * @param peerNumber the number of the pair there, or null
 * @param capacity its sizes
 * @param counters what it has counted, which is nothing without {@link io.hotverbs.verbs.Capability#PAIR_COUNTERS}
 */
public record QueuePairInfo(
        int number,
        QueuePairType type,
        QueuePairState state,
        @Nullable Gid peer,
        @Nullable Integer peerNumber,
        QueuePairCapacity capacity,
        Map<Counter, Long> counters) {}
