package io.hotverbs.core.swap;

import static io.hotverbs.verbs.Errno.EIO;

import io.hotverbs.core.device.DriverSource;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;

/** A registered provider. Its service is fetched, and so its code loaded, only when a device is to use it. */
public final class Candidate implements DriverSource {
    private final BundleContext context;
    private final ServiceReference<Provider> reference;
    private final ProviderManifest manifest;
    private final long bundleId;
    private volatile boolean withdrawn;

    public Candidate(BundleContext context, ServiceReference<Provider> reference) {
        this.context = context;
        this.reference = reference;
        this.manifest = ProviderManifest.of(reference.getBundle());
        this.bundleId = reference.getBundle().getBundleId();
    }

    public ProviderManifest manifest() {
        return manifest;
    }

    public long bundleId() {
        return bundleId;
    }

    public void withdraw() {
        withdrawn = true;
    }

    @Override
    public boolean isWithdrawn() {
        return withdrawn;
    }

    @Override
    public String id() {
        return manifest.id();
    }

    @Override
    public String writes() {
        return manifest.writes();
    }

    /** The service is not given back here: the framework does that when either bundle stops. */
    @Override
    public Driver attach(Card card, Host host) {
        Provider provider = context.getService(reference);
        if (provider == null) {
            throw new VerbsException(EIO, id() + " was stopped, or failed to activate");
        }
        return provider.attach(card, host);
    }
}
