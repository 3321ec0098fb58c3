package io.hotverbs.provider.hip08;

import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.provider.hip08.adapter.Adapter;
import io.hotverbs.provider.hip08.driver.Hip08Driver;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import java.util.EnumSet;
import org.osgi.service.component.annotations.Component;

/** The driver with all that the firmware offers. */
@Component
public final class FullEdition implements Provider {

    public FullEdition() {}

    @Override
    public Driver attach(Card card, Host host) {
        return new Hip08Driver(new Adapter(card, host), EnumSet.allOf(Feature.class));
    }
}
