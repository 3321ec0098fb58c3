package io.hotverbs.core.swap;

import io.hotverbs.core.jars.ProviderJar;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;

/** Where the code of a provider or extension is. None of it is loaded until a device is to use it. */
public sealed interface Offer<S> {
    long NOT_INSTALLED = -1;

    long bundleId();

    String origin();

    boolean isWithdrawn();

    Imports imports();

    S fetch(String id);

    /** A service of an active bundle. */
    final class Registered<S> implements Offer<S> {
        private final BundleContext context;
        private final ServiceReference<S> reference;
        private final long bundleId;

        /** Read at once, since the wiring is gone after a refresh and a parked device still needs to know its format. */
        private final Imports imports;

        private volatile boolean withdrawn;

        Registered(BundleContext context, ServiceReference<S> reference) {
            this.context = context;
            this.reference = reference;
            this.bundleId = reference.getBundle().getBundleId();
            this.imports = Imports.of(reference.getBundle(), context);
        }

        void withdraw() {
            withdrawn = true;
        }

        @Override
        public long bundleId() {
            return bundleId;
        }

        @Override
        public String origin() {
            return "bundle " + bundleId;
        }

        @Override
        public boolean isWithdrawn() {
            return withdrawn;
        }

        @Override
        public Imports imports() {
            return imports;
        }

        /** The service is not given back here: the framework does that when either bundle stops. */
        @Override
        public S fetch(String id) {
            S service = context.getService(reference);
            if (service == null) {
                throw new VerbsException(
                        Errno.EIO, id + " was stopped, or failed to activate; the log has the exception");
            }
            return service;
        }
    }

    /** A jar that has to be installed first. */
    record Jar<S>(ProviderJar jar) implements Offer<S> {
        @Override
        public long bundleId() {
            return NOT_INSTALLED;
        }

        @Override
        public String origin() {
            return jar.origin();
        }

        @Override
        public boolean isWithdrawn() {
            return false;
        }

        @Override
        public Imports imports() {
            return Imports.of(jar.resource(), jar::findProviders);
        }

        @Override
        public S fetch(String id) {
            throw new IllegalStateException(id + " is not installed");
        }
    }
}
