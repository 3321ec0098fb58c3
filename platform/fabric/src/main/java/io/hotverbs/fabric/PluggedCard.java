package io.hotverbs.fabric;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Link;
import java.util.Map;
import java.util.function.Consumer;

/** A card that comes from a configuration, through which its firmware can change while it runs. */
final class PluggedCard implements Card {
    private final Consumer<String> flasher;
    private volatile ModelledCard card;

    PluggedCard(ModelledCard card, Consumer<String> flasher) {
        this.card = card;
        this.flasher = flasher;
    }

    synchronized void onFlashed(CardIdentity identity) {
        card = new ModelledCard(card.name(), identity, card.options(), card.link());
    }

    @Override
    public String name() {
        return card.name();
    }

    @Override
    public CardIdentity identity() {
        return card.identity();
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
        return card.scratch();
    }

    @Override
    public boolean canBeFlashed() {
        return true;
    }

    @Override
    public void flash(String firmware) {
        flasher.accept(firmware);
    }
}
