package io.hotverbs.itest;

import io.hotverbs.provider.hip08.BaseEdition;
import io.hotverbs.provider.hip08.FullEdition;
import io.hotverbs.provider.sim.SimProvider;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A card and its provider, without a framework. */
public enum Model {
    SIM,
    HIP08_BASE,
    HIP08,

    /** Each of a card's drivers is of the other edition than the one before it. The card has no shared queues. */
    HIP08_IN_TURN;

    public CardIdentity identity() {
        return this == SIM
                ? new CardIdentity("sim", "0000:0001", "1.0.0", Set.of())
                : new CardIdentity(
                        "hip08",
                        "19e5:a222",
                        "0.264.005",
                        Stream.of("atomic", "cq-record-db", "mw", "qp-record-db", "rereg-mr", "srq")
                                .filter(flag -> this != HIP08_IN_TURN || !flag.equals("srq"))
                                .collect(Collectors.toSet()));
    }

    public Provider provider() {
        return switch (this) {
            case SIM -> new SimProvider();
            case HIP08_BASE -> new BaseEdition();
            case HIP08 -> new FullEdition();
            case HIP08_IN_TURN -> {
                Map<Card, Integer> drivers = new WeakHashMap<>();
                yield (card, host) -> (drivers.merge(card, 1, Integer::sum) % 2 == 0 ? HIP08_BASE : HIP08)
                        .provider()
                        .attach(card, host);
            }
        };
    }
}
