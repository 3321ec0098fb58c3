package io.hotverbs.runtime;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plugs the cards that a runtime has with no configuration. Its service says that they are there. */
@Component(
        service = DefaultCards.class,
        immediate = true,
        reference = @Reference(name = "files", service = ConfigFolder.class))
public final class DefaultCards {
    private static final Logger LOG = LoggerFactory.getLogger(DefaultCards.class);

    @Activate
    public DefaultCards(BundleContext context, @Reference CardAdmin cards, @Reference DeviceAdmin devices)
            throws IOException {
        String data = context.getProperty(Launch.DATA);
        // They are plugged only once, so that one which the user has pulled stays out.
        Path done = (data == null ? context.getDataFile("").toPath() : Path.of(data)).resolve("default-cards");
        if (Boolean.parseBoolean(context.getProperty(Launch.PEER)) || Files.exists(done)) {
            return;
        }
        CardSpec.defaults().forEach(card -> {
            try {
                cards.plug(card);
            } catch (VerbsException refusal) {
                // The first start may have been cut short.
                if (refusal.errno() != Errno.EEXIST) {
                    LOG.warn("{} could not be plugged: {}", card.settings().get("name"), refusal.getMessage());
                }
            }
        });
        Files.writeString(done, "");
    }
}
