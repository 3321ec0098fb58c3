package io.hotverbs.runtime.launcher;

import static java.util.Objects.requireNonNull;

import io.hotverbs.console.Prompt;
import io.hotverbs.runtime.Launch;
import io.hotverbs.runtime.Places;
import io.hotverbs.runtime.TrustFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.Version;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.util.tracker.ServiceTracker;

/** Felix with the installation's bundles, and everything that must be undone when it stops. */
final class Container implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

    private static final String OWN_LOCATION = "hotverbs:";
    private static final String ATTACH = "hotverbs.attach";

    /** The bundles in a data folder come after the installation's, so that the core is there to check them. */
    private static final int KEPT_LEVEL = 2;

    /** Cards come after all other bundles, the user's too, so that each finds its best provider. */
    private static final int CARDS_LEVEL = 3;

    final Places places;
    private final @Nullable DataFolder data;
    private final Storage storage;
    private final Framework framework;
    private final OwnBundles own;
    private final boolean needsSignatures;
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private boolean closed;

    Container(Places places, Map<String, String> more) throws IOException {
        this.places = places;
        Map<String, String> properties = new HashMap<>(places.frameworkProperties());
        properties.putAll(more);
        boolean isPeer = Boolean.getBoolean(Launch.PEER);
        properties.put(ATTACH, isPeer ? "false" : System.getProperty(ATTACH, "true"));
        if (isPeer) {
            properties.put(Launch.METRICS, "");
        }
        properties.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, Installation.libraryPackages());
        data = places.data() == null ? null : DataFolder.open(places.data());
        if (data != null) {
            properties.putIfAbsent(Launch.PROVIDERS, data.providers().toString());
            properties.putIfAbsent(Launch.CONFIG, data.config().toString());
        }
        addTrustFromConfig(properties);
        needsSignatures = properties.containsKey(Launch.TRUST) || System.getProperty(Launch.TRUST) != null;
        if (needsSignatures) {
            // Felix runs a framework extension as soon as it is installed, and asks no resolver hook.
            System.setProperty("felix.extensions.disable", "true");
        }
        storage = Storage.create(data == null ? Path.of(System.getProperty("java.io.tmpdir")) : data.temporary());
        Path home = data == null ? storage.folder() : data.path();
        Path ownList = home.resolve("own-bundles");
        own = new OwnBundles(ownList);
        properties.put(Launch.INSTALLATION, ownList.toString());
        properties.put("felix.resolver.parallelism", "1");
        Path history = data == null
                ? Path.of(System.getenv().getOrDefault("HOME", home.toString()), ".hotverbs_history")
                : home.resolve("history");
        properties.put(Launch.DATA, home.toString());
        properties.put(Prompt.HISTORY, history.toString());
        properties.put(Constants.FRAMEWORK_STORAGE, home.resolve("felix").toString());
        // Event Admin warns of the events that are on their way when it stops.
        properties.put("org.apache.felix.eventadmin.LogLevel", "1");
        properties.put("felix.cm.dir", home.resolve("configuration").toString());
        properties.put(Constants.FRAMEWORK_BEGINNING_STARTLEVEL, Integer.toString(CARDS_LEVEL));
        framework = ServiceLoader.load(FrameworkFactory.class)
                .findFirst()
                .orElseThrow()
                .newFramework(properties);
    }

    private static void addTrustFromConfig(Map<String, String> properties) throws Refusal {
        String folder = properties.get(Launch.CONFIG);
        try {
            if (folder != null) {
                TrustFile.certificatesIn(Path.of(folder)).ifPresent(path -> properties.put(Launch.TRUST, path));
            }
        } catch (IOException unreadable) {
            throw new Refusal(String.valueOf(unreadable.getMessage()));
        }
    }

    /** Starts the framework and every bundle but the shell, which would take the terminal. */
    synchronized void start() throws IOException, BundleException {
        framework.init();
        BundleContext context = framework.getBundleContext();
        context.registerService(
                Supplier.class.getName(),
                new PeerLauncher(requireNonNull(storage.folder().getParent())),
                FrameworkUtil.asDictionary(PeerLauncher.PROPERTIES));
        // An attached client waits in this until the cards and commands are there.
        context.registerService(
                Runnable.class, ready::join, FrameworkUtil.asDictionary(Map.of("hotverbs.prepares", "shell")));
        String fingerprint = Installation.fingerprint();
        boolean isUpgrade = data == null || !data.isFrom(fingerprint);
        for (Bundle kept : context.getBundles()) {
            sortOut(kept, isUpgrade);
        }
        Map<String, URL> jars = new HashMap<>();
        for (Path jar : Installation.bundles()) {
            install(context, jar);
            jars.put(OWN_LOCATION + jar.getFileName(), jar.toUri().toURL());
        }
        // For felix:update.
        context.registerService(
                Map.class.getName(), jars, FrameworkUtil.asDictionary(Map.of("hotverbs.lists", "jars")));
        own.save();
        if (needsSignatures) {
            context.registerService(ResolverHookFactory.class, new OwnBundlesOnly(context, own), null);
        }
        if (data != null) {
            data.markAsFrom(fingerprint);
        }
        framework.start();
    }

    /** An update of one of our bundles is undone if signatures are needed, since it might be the one to check them. */
    private void sortOut(Bundle kept, boolean isUpgrade) throws BundleException {
        if (kept.getLocation().startsWith(OWN_LOCATION)) {
            if (isUpgrade || (needsSignatures && !own.has(kept))) {
                own.remove(kept);
                kept.uninstall();
            }
        } else if (kept.adapt(BundleStartLevel.class).getStartLevel() == 1) {
            kept.adapt(BundleStartLevel.class).setStartLevel(KEPT_LEVEL);
        }
    }

    /** A bundle that is there from the last run stays as it is, since the user may have updated it. */
    private void install(BundleContext context, Path jar) throws IOException, BundleException {
        String location = OWN_LOCATION + jar.getFileName();
        boolean isNew = context.getBundle(location) == null;
        if (isNew && needsSignatures) {
            uninstallNamesakes(context, jar);
        }
        Bundle bundle;
        try (InputStream content = Files.newInputStream(jar)) {
            bundle = context.installBundle(location, content);
        } catch (BundleException failure) {
            if (failure.getType() == BundleException.DUPLICATE_BUNDLE_ERROR) {
                return;
            }
            throw failure;
        }
        if (isNew) {
            own.add(bundle);
        }
        if (Set.of("io.hotverbs.fabric", "io.hotverbs.hardware").contains(bundle.getSymbolicName())) {
            bundle.adapt(BundleStartLevel.class).setStartLevel(CARDS_LEVEL);
        }
        if (!bundle.getSymbolicName().equals(GogoShell.BUNDLE)) {
            bundle.start();
        }
    }

    /** A kept bundle with the name and version of one of ours would take its place. */
    private static void uninstallNamesakes(BundleContext context, Path jar) throws IOException, BundleException {
        try (var file = new JarFile(jar.toFile())) {
            Attributes headers = file.getManifest().getMainAttributes();
            String name = headers.getValue(Constants.BUNDLE_SYMBOLICNAME)
                    .split(";", 2)[0]
                    .strip();
            Version version = Version.parseVersion(headers.getValue(Constants.BUNDLE_VERSION));
            for (Bundle kept : context.getBundles()) {
                if (name.equals(kept.getSymbolicName()) && version.equals(kept.getVersion())) {
                    kept.uninstall();
                }
            }
        }
    }

    Bundle bundle(String symbolicName) {
        return Stream.of(framework.getBundleContext().getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .filter(bundle -> !needsSignatures || own.has(bundle))
                .findFirst()
                .orElseThrow();
    }

    void onReady() {
        ready.complete(true);
    }

    Path temporaryFolder() {
        return storage.folder();
    }

    /** Returns the service that has a property, given as {@code key=value}. The caller knows its type. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    <T> T awaitService(String property) throws BundleException, InterruptedException {
        try {
            ServiceTracker<T, T> tracker = new ServiceTracker<>(
                    framework.getBundleContext(), FrameworkUtil.createFilter("(" + property + ")"), null);
            tracker.open();
            T service = tracker.waitForService(START_TIMEOUT.toMillis());
            if (service == null) {
                throw new BundleException("the bundles did not come up within " + START_TIMEOUT.toSeconds() + " s");
            }
            return service;
        } catch (InvalidSyntaxException notAProperty) {
            throw new IllegalArgumentException(property, notAProperty);
        }
    }

    void awaitStop() throws InterruptedException {
        framework.waitForStop(0);
    }

    /** Stops everything. The main thread and the shutdown hook both call this; the later one waits for the earlier. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (data;
                storage) {
            framework.stop();
            // On a thread of its own, because the interrupt that a signal brings must not cut the wait short.
            CompletableFuture.runAsync(this::awaitStopWithinTimeout).join();
            PeerLauncher.endPeers();
        } catch (BundleException | IOException failure) {
            System.err.println("hotverbs: could not clean up: " + failure);
        }
    }

    private void awaitStopWithinTimeout() {
        try {
            framework.waitForStop(STOP_TIMEOUT.toMillis());
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }
}
