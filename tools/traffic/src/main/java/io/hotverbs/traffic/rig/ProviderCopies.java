package io.hotverbs.traffic.rig;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.admin.ProviderInfo;
import io.hotverbs.verbs.admin.QuarantineInfo;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.internal.Reasons;
import io.hotverbs.verbs.spi.Provider;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;
import org.osgi.framework.wiring.BundleWiring;

/** Swaps devices to copies of providers: the same code under a higher version, in a class loader of its own. */
public final class ProviderCopies {
    private static final Duration COLLECTION_DEADLINE = Duration.ofSeconds(10);
    private static final String LOCATION = "hotverbs-copy:";
    private static final Object CHOOSING_VERSION = new Object();

    private final Services services;
    private final Set<Bundle> installed = new HashSet<>();
    private final List<WeakReference<ClassLoader>> retired = new ArrayList<>();

    ProviderCopies(Services services) {
        this.services = services;
    }

    /** Installs a copy of a provider or extension, swaps the device to it, and uninstalls the one before if that was a copy too. */
    public synchronized SwapReport swap(String device, ProviderInfo provider) {
        Bundle previous = Editions.bundlesOf(services, device)
                .filter(used -> used.name().equals(provider.name()))
                .findFirst()
                .map(used -> services.context().getBundle(used.bundleId()))
                .orElse(null);
        Bundle original = bundleOf(provider);
        try {
            Bundle copy = installCopyOf(original, true);
            installed.add(copy);
            copy.start(Bundle.START_TRANSIENT);
            SwapReport report = services.devices().swap(device, provider.name() + ":" + copy.getVersion());
            if (previous != null && installed.contains(previous)) {
                uninstall(previous);
            }
            return report;
        } catch (BundleException | IOException failure) {
            throw new WorkloadException("cannot install a copy of " + original + ": " + Reasons.of(failure), failure);
        }
    }

    private Bundle bundleOf(ProviderInfo provider) {
        Bundle original = services.context().getBundle(provider.bundleId());
        if (original == null) {
            throw new WorkloadException("the provider " + Editions.idOf(provider) + " has been uninstalled");
        }
        // A copy needs no signature, so an update that the core has refused must not be copied.
        if (original.adapt(BundleWiring.class) == null) {
            throw new WorkloadException("the provider " + Editions.idOf(provider) + " is no longer resolved");
        }
        return original;
    }

    /** Installs a copy of a provider that offers what {@code change} makes of the original's service, and returns its id. */
    public synchronized String installChanged(ProviderInfo provider, UnaryOperator<Provider> change) {
        Bundle original = bundleOf(provider);
        Object service = Stream.of(original.getRegisteredServices())
                .map(services.context()::getService)
                .filter(Provider.class::isInstance)
                .findFirst()
                .orElseThrow(() -> new WorkloadException("the provider " + Editions.idOf(provider) + " is not active"));
        try {
            Bundle copy = installCopyOf(original, false);
            installed.add(copy);
            copy.start(Bundle.START_TRANSIENT);
            copy.getBundleContext().registerService(Provider.class, change.apply((Provider) service), null);
            return provider.name() + ":" + copy.getVersion();
        } catch (BundleException | IOException failure) {
            throw new WorkloadException("cannot install a copy of " + original + ": " + Reasons.of(failure), failure);
        }
    }

    /** Swaps the device to a new copy of the provider that it has. */
    public SwapReport renew(String device) {
        return swap(device, Editions.driving(services, device));
    }

    private Bundle installCopyOf(Bundle original, boolean withComponents) throws BundleException, IOException {
        synchronized (CHOOSING_VERSION) {
            Version highest = Stream.of(services.context().getBundles())
                    .filter(bundle -> original.getSymbolicName().equals(bundle.getSymbolicName()))
                    .map(Bundle::getVersion)
                    .filter(other -> other.getMajor() == original.getVersion().getMajor())
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            var version = new Version(highest.getMajor(), highest.getMinor(), highest.getMicro() + 1);
            return services.context()
                    .installBundle(
                            LOCATION + original.getSymbolicName() + "/" + version,
                            jarOf(original, version, withComponents));
        }
    }

    private static InputStream jarOf(Bundle bundle, Version version, boolean withComponents) throws IOException {
        Manifest manifest;
        try (InputStream in = bundle.getEntry(JarFile.MANIFEST_NAME).openStream()) {
            manifest = new Manifest(in);
        }
        manifest.getMainAttributes().putValue(Constants.BUNDLE_VERSION, version.toString());
        if (!withComponents) {
            manifest.getMainAttributes().remove(new Attributes.Name("Service-Component"));
        }
        var bytes = new ByteArrayOutputStream();
        try (var jar = new JarOutputStream(bytes, manifest)) {
            for (URL entry : Collections.list(bundle.findEntries("/", "*", true))) {
                String name = entry.getPath().substring(1);
                if (!name.endsWith("/") && !name.equals(JarFile.MANIFEST_NAME)) {
                    jar.putNextEntry(new JarEntry(name));
                    try (InputStream in = entry.openStream()) {
                        in.transferTo(jar);
                    }
                }
            }
        }
        return new ByteArrayInputStream(bytes.toByteArray());
    }

    private void uninstall(Bundle copy) throws BundleException {
        installed.remove(copy);
        // The next copy may get the same version.
        for (QuarantineInfo entry : services.devices().quarantine()) {
            if (services.devices().providers().stream()
                    .anyMatch(provider -> provider.bundleId() == copy.getBundleId()
                            && Editions.idOf(provider).equals(entry.provider()))) {
                services.devices().liftQuarantine(entry.provider());
            }
        }
        BundleWiring wiring = copy.adapt(BundleWiring.class);
        if (wiring != null) {
            retired.add(new WeakReference<>(wiring.getClassLoader()));
        }
        copy.uninstall();
    }

    synchronized void uninstallAll() {
        for (Bundle copy : List.copyOf(installed)) {
            try {
                uninstall(copy);
            } catch (BundleException failure) {
                throw new WorkloadException("cannot uninstall " + copy + ": " + Reasons.of(failure), failure);
            }
        }
    }

    /** Collects garbage until the class loaders of the uninstalled copies are gone, and returns how many are not. */
    public synchronized int leakedLoaders() {
        long startNs = System.nanoTime();
        while (!retired.isEmpty() && System.nanoTime() - startNs < COLLECTION_DEADLINE.toNanos()) {
            // The pause lets the compiler finish with methods of those classes, which keep them alive meanwhile.
            Waits.nap(Duration.ofMillis(50));
            System.gc();
            retired.removeIf(loader -> loader.refersTo(null));
        }
        return retired.size();
    }

    /** Uninstalls the copies that a killed runtime has left in its data folder. */
    public static void sweep(BundleContext context) throws BundleException {
        for (Bundle bundle : context.getBundles()) {
            if (bundle.getLocation().startsWith(LOCATION) && bundle.getState() != Bundle.ACTIVE) {
                bundle.uninstall();
            }
        }
    }
}
