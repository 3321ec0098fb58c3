package org.example.tiny;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import org.osgi.service.component.annotations.Component;

/** The service that the core finds. Which cards it drives is in {@code bnd.bnd}. */
@Component
public final class TinyProvider implements Provider {
    public TinyProvider() {}

    @Override
    public Driver attach(Card card, Host host) {
        return new TinyDriver(card.link(), host);
    }
}
