package io.hotverbs.core.driver;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The limits and capabilities that one version of the API has. The core asks a provider only about those of the version
 * that it was built against, since its switches would throw at a newer constant, or claim it.
 */
public record ApiLevel(Set<Limit> limits, Set<Capability> capabilities) {
    /**
     * One entry for each minor version of the package {@code io.hotverbs.verbs}, from 1.0 on. A new constant goes at
     * the end of its enum.
     */
    static final List<ApiLevel> LEVELS = List.of(
            upTo(Limit.PARTITION_KEYS, Capability.PAIR_COUNTERS), upTo(Limit.PARTITION_KEYS, Capability.PAIR_COUNTERS));

    public static final ApiLevel LATEST = LEVELS.getLast();

    /** Returns what version 1.{@code minor} of the API has. */
    public static ApiLevel of(int minor) {
        return LEVELS.get(Math.min(minor, LEVELS.size() - 1));
    }

    static ApiLevel upTo(Limit lastLimit, Capability lastCapability) {
        return new ApiLevel(
                EnumSet.range(Limit.PROTECTION_DOMAINS, lastLimit), EnumSet.range(Capability.ATOMICS, lastCapability));
    }
}
