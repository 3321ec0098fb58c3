package io.hotverbs.testkit;

import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.provider.sim.SimProvider;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;

/** A provider without a bundle. */
public record PlainSource(Provider provider) implements DriverSource {
    public static DriverSource sim() {
        return new PlainSource(new SimProvider());
    }

    @Override
    public String id() {
        return "plain:1";
    }

    @Override
    public String writes() {
        return "plain";
    }

    @Override
    public boolean isWithdrawn() {
        return false;
    }

    @Override
    public Driver attach(Card card, Host host) {
        return provider.attach(card, host);
    }
}
