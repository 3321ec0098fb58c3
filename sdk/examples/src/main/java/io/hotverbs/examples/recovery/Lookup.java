package io.hotverbs.examples.recovery;

import io.hotverbs.examples.store.StoreClient;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Reads from a store through whichever device there is. A swap needs nothing of it. A lost device takes its queues with
 * it, so it connects again through another and repeats the lookup, which is safe since that changes nothing.
 */
@Component(
        service = Function.class,
        configurationPid = "example.lookup",
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        property = "example=lookup")
public final class Lookup implements Function<String, Optional<String>> {
    @interface Settings {
        /** The address of the store. */
        String server();
    }

    // Being dynamic, this changes without restarting the component. The setting devices.target narrows it.
    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    volatile List<Device> devices = List.of();

    private final Gid server;
    private final Map<Device, StoreClient> clients = new HashMap<>();

    @Activate
    public Lookup(Settings settings) {
        server = Gid.parse(settings.server());
    }

    @Override
    public synchronized Optional<String> apply(String key) {
        VerbsException failure = new VerbsException(Errno.ENODEV, "there is no device");
        // The core has closed the contexts of those that are gone.
        clients.keySet().retainAll(devices);
        for (Device device : devices) {
            try {
                return clientOn(device).get(key);
            } catch (VerbsException broken) {
                failure = broken;
                Optional.ofNullable(clients.remove(device)).ifPresent(StoreClient::close);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                throw new VerbsException(Errno.EINTR, "interrupted");
            }
        }
        throw failure;
    }

    private StoreClient clientOn(Device device) throws InterruptedException {
        StoreClient client = clients.get(device);
        if (client == null) {
            client = new StoreClient(device, server);
            clients.put(device, client);
        }
        return client;
    }
}
