package io.hotverbs.core.handover;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Link;
import java.util.Map;

/** A card as one driver sees it: with the identity for which that driver was chosen. */
record ProbedCard(Card card, CardIdentity identity) implements Card {
    static Card of(Card card, CardIdentity identity) {
        return identity.equals(card.identity()) ? card : new ProbedCard(card, identity);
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
    public Link link() {
        return card.link();
    }

    @Override
    public Card scratch() {
        return new ProbedCard(card.scratch(), identity);
    }
}
