package io.hotverbs.core.swap;

import static io.hotverbs.verbs.Errno.EIO;

import io.hotverbs.verbs.VerbsException;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;

/** A registered provider or extension. Its service is fetched, and so its code loaded, only when a device is to use it. */
public final class Offer<S> {

    private final BundleContext context;
    private final ServiceReference<S> reference;
    private final long bundleId;
    private volatile boolean withdrawn;

    Offer(BundleContext context, ServiceReference<S> reference) {
        this.context = context;
        this.reference = reference;
        this.bundleId = reference.getBundle().getBundleId();
    }

    public long bundleId() {
        return bundleId;
    }

    void withdraw() {
        withdrawn = true;
    }

    boolean isWithdrawn() {
        return withdrawn;
    }

    /** The service is not given back here: the framework does that when either bundle stops. */
    S fetch(String id) {
        S service = context.getService(reference);
        if (service == null) {
            throw new VerbsException(EIO, id + " was stopped, or failed to activate");
        }
        return service;
    }
}
