package io.hotverbs.provider.hfi1;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.ProviderExtension;
import org.osgi.service.component.annotations.Component;

/** The driver for any firmware. */
@Component
public final class EarlyEdition implements Provider {

    public EarlyEdition() {}

    @Override
    public Driver attach(Card card, Host host) {
        return new Hfi1Driver(new Port(card, host), null, false);
    }

    @Override
    public Driver attach(Card card, Host host, ProviderExtension extension) {
        return new Hfi1Driver(new Port(card, host), extension, false);
    }
}
