package io.hotverbs.hardware;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;

/** A port of a real card. */
final class RealCard implements Card {
    private final RealPort link;
    private volatile CardIdentity identity;

    RealCard(RealPort link) {
        this.link = link;
        this.identity = link.port().identity();
    }

    void readFirmware() {
        identity = link.port().identity();
    }

    @Override
    public String name() {
        return link.port().name();
    }

    @Override
    public CardIdentity identity() {
        return identity;
    }

    @Override
    public RealPort link() {
        return link;
    }

    /** It is the same port, which the provider opens once more. */
    @Override
    public Card scratch() {
        return new RealCard(new RealPort(link.port(), link.gids));
    }
}
