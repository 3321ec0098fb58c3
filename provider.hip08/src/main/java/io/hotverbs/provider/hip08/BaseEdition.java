package io.hotverbs.provider.hip08;

import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.provider.hip08.adapter.Adapter;
import io.hotverbs.provider.hip08.driver.Hip08Driver;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** The driver as it began: no shared receive queues, and every doorbell a register. */
@Component
public final class BaseEdition implements Provider {

    public BaseEdition() {}

    @Override
    public Driver attach(Card card, Host host) {
        return new Hip08Driver(
                new Adapter(card, host), Set.of(Feature.ATOMICS, Feature.WINDOWS, Feature.REREGISTRATION));
    }
}
