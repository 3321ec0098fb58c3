package io.hotverbs.runtime.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.util.tracker.ServiceTracker;

/** Felix with the installation's bundles, and everything that must be undone when it stops. */
final class Container implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

    private final Storage storage;
    private final Framework framework;
    private boolean closed;

    Container() throws IOException {
        String libraryPackages = Installation.libraryPackages();
        storage = Storage.create(Path.of(System.getProperty("java.io.tmpdir")));
        framework = ServiceLoader.load(FrameworkFactory.class)
                .findFirst()
                .orElseThrow()
                .newFramework(Map.of(
                        Constants.FRAMEWORK_STORAGE,
                        storage.folder().resolve("felix").toString(),
                        Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                        libraryPackages));
    }

    /** Starts the framework and every bundle but the shell, which would take the terminal. */
    synchronized void start() throws IOException, BundleException {
        framework.start();
        BundleContext context = framework.getBundleContext();
        context.registerService(
                Supplier.class.getName(), new PeerLauncher(), FrameworkUtil.asDictionary(PeerLauncher.PROPERTIES));
        List<Bundle> bundles = new ArrayList<>();
        for (Path jar : Installation.bundles()) {
            bundles.add(context.installBundle(jar.toUri().toString(), Files.newInputStream(jar)));
        }
        for (Bundle bundle : bundles) {
            if (!bundle.getSymbolicName().equals(GogoShell.BUNDLE)) {
                bundle.start();
            }
        }
    }

    Bundle bundle(String symbolicName) {
        return Stream.of(framework.getBundleContext().getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .findFirst()
                .orElseThrow();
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
        try (storage) {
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
