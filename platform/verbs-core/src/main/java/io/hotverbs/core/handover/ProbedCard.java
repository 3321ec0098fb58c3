package io.hotverbs.core.handover;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Link;
import java.util.Map;

/** A card as one driver sees it: with the identity for which that driver was chosen, and the link of its shard. */
record ProbedCard(Card card, CardIdentity identity, Link link) implements Card {
    static Card of(Card card, CardIdentity identity, Link link) {
        return identity.equals(card.identity()) && link.equals(card.link())
                ? card
                : new ProbedCard(card, identity, link);
    }

    @Override
    public String name() {
        return card.name();
    }

    @Override
    public Map<String, String> options() {
        return card.options();
    }

    @Override
    public Card scratch() {
        Card scratch = card.scratch();
        return new ProbedCard(scratch, identity, scratch.link());
    }
}
