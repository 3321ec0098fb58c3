package io.hotverbs.provider.sim;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import org.osgi.service.component.annotations.Component;

/** The provider of the {@code sim} card. */
@Component
public final class SimProvider implements Provider {
    public SimProvider() {}

    @Override
    public Driver attach(Card card, Host host) {
        return new SimDriver(card.link(), host);
    }
}
