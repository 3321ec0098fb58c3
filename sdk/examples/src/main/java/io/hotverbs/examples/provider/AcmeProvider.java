package io.hotverbs.examples.provider;

import io.hotverbs.roce.RoceEngine;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import org.osgi.service.component.annotations.Component;

/** A whole provider: a card with little memory and no atomics, which speaks RoCE. Its manifest is in {@code acme.bnd}. */
@Component
public final class AcmeProvider implements Provider {
    private static final RoceEngine ENGINE = RoceEngine.full()
            .atMost(Limit.QUEUE_PAIRS, 1024)
            .atMost(Limit.INLINE_BYTES, 128)
            .without(Capability.ATOMICS);

    public AcmeProvider() {}

    @Override
    public Driver attach(Card card, Host host) {
        return ENGINE.attach(card, host);
    }
}
