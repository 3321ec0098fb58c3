package io.hotverbs.provider.ibverbs;

import io.hotverbs.hardware.port.RealLink;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import org.osgi.service.component.annotations.Component;

/** The provider of every card that libibverbs can open. */
@Component
public final class IbverbsProvider implements Provider {
    public IbverbsProvider() {}

    @Override
    public Driver attach(Card card, Host host) {
        if (!(card.link() instanceof RealLink link)) {
            throw new VerbsException(
                    Errno.EOPNOTSUPP, card.name() + " is not a card that the hardware bundle has found");
        }
        return new IbverbsDriver(link, host);
    }
}
