package io.hotverbs.roce;

import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes drivers that speak RoCE, for a provider to return from {@link Provider#attach}. They talk to the providers {@code sim} and
 * {@code hip08}, and on the udp link to Linux. They allow shards, and hand their state over in a swap.
 *
 * <p>An engine is immutable, and so thread-safe.
 */
public final class RoceEngine {
    private final Map<Limit, Long> limits;
    private final Set<Capability> withheld;

    private RoceEngine(Map<Limit, Long> limits, Set<Capability> withheld) {
        this.limits = limits;
        this.withheld = withheld;
    }

    /** Returns the engine with all its capabilities and its highest limits. Later versions may have more. */
    public static RoceEngine full() {
        return new RoceEngine(Map.of(), Set.of());
    }

    /**
     * Returns an engine whose limit is {@code most}, unless it is lower already.
     *
     * @throws VerbsException {@code EINVAL} if {@code most} is negative, and for {@link Limit#MTU_BYTES}, which is the link's
     */
    public RoceEngine atMost(Limit limit, long most) {
        if (most < 0) {
            throw new VerbsException(EINVAL, "the limit " + limit + " must be at least 0, not " + most);
        }
        if (limit == Limit.MTU_BYTES) {
            throw new VerbsException(EINVAL, "the MTU is that of the card's link, and cannot be lowered");
        }
        Map<Limit, Long> lowered = new HashMap<>(limits);
        lowered.merge(limit, most, Math::min);
        return new RoceEngine(Map.copyOf(lowered), withheld);
    }

    /** Returns an engine that does not offer {@code capability}. The connection manager belongs to the card, and stays. */
    public RoceEngine without(Capability capability) {
        return new RoceEngine(
                limits,
                Stream.concat(withheld.stream(), Stream.of(capability)).collect(Collectors.toUnmodifiableSet()));
    }

    /**
     * Returns a new driver, as {@link Provider#attach} must.
     *
     * @throws VerbsException {@code EOPNOTSUPP} for a real card, whose link carries no packets
     */
    public Driver attach(Card card, Host host) {
        if (card.identity().flags().contains(CardIdentity.HARDWARE)) {
            throw new VerbsException(
                    EOPNOTSUPP, "the RoCE engine drives modelled cards, and " + card.name() + " is a real one");
        }
        return new RoceDriver(card.link(), host, limits, withheld);
    }
}
