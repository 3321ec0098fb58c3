package io.hotverbs.fabric;

import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Link;

/** A card that exists only as an identity and a link. */
public record ModelledCard(String name, CardIdentity identity, Link link) implements Card {
    @Override
    public Card scratch() {
        return new ModelledCard(name + " (scratch)", identity, new LocalSwitch().plug(link.address()));
    }
}
