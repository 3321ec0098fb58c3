package io.hotverbs.fabric;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Link;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** A card that comes from a configuration, through which its firmware can change while it runs. */
record PluggedCard(
        String name,
        AtomicReference<CardIdentity> flashed,
        Map<String, String> options,
        Link link,
        Consumer<String> flasher)
        implements Card {

    @Override
    public CardIdentity identity() {
        return requireNonNull(flashed.get());
    }

    @Override
    public Card scratch() {
        return new ModelledCard(name, identity(), options, link).scratch();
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
