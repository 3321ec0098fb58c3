package io.hotverbs.fabric;

import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Link;
import java.util.Map;

/** A card that exists only as an identity, its model's own settings, and a link. */
public record ModelledCard(String name, CardIdentity identity, Map<String, String> options, Link link) implements Card {

    public ModelledCard(String name, CardIdentity identity, Link link) {
        this(name, identity, Map.of(), link);
    }

    @Override
    public Card scratch() {
        return new ModelledCard(name + " (scratch)", identity, options, new LocalSwitch().plug(link.address()));
    }
}
