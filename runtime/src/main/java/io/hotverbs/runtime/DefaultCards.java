package io.hotverbs.runtime;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plugs the cards that a runtime has with no configuration. Its service says that they are there. */
@Component(service = DefaultCards.class, immediate = true)
public final class DefaultCards {
    private static final Logger LOG = LoggerFactory.getLogger(DefaultCards.class);
    private static final Map<String, String> MODELS =
            Map.of("sim0", "sim", "sim1", "sim", "hns0", "hip08", "hns1", "hip08", "hfi0", "hfi1", "hfi1", "hfi1");

    @Activate
    public DefaultCards(BundleContext context, @Reference CardAdmin cards, @Reference DeviceAdmin devices) {
        if (Boolean.parseBoolean(context.getProperty(Launch.PEER))) {
            return;
        }
        MODELS.forEach((name, model) -> {
            try {
                cards.plug(CardSpec.of(name, model));
            } catch (VerbsException refusal) {
                // A card's configuration outlives a restart of this bundle.
                if (refusal.errno() != Errno.EEXIST) {
                    LOG.warn("{} could not be plugged: {}", name, refusal.getMessage());
                }
            }
        });
    }
}
