package io.hotverbs.embedded;

import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.HardwareAdmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.launch.Framework;
import org.osgi.service.cm.ConfigurationAdmin;
import org.slf4j.LoggerFactory;

/**
 * A private OSGi framework with all the providers, the {@linkplain CardSpec#defaults default cards} and this host's real
 * ones. It is thread-safe, and several can run at once.
 *
 * <p>Start the JVM with {@code --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow}, or it warns.
 */
public final class Hotverbs implements AutoCloseable {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);
    private static final String DAEMON = "hotverbs.daemon";

    private final Path storage;
    private final Framework framework;

    /** It leaves the framework running, since the program's own hooks may still need it. */
    private final Thread sweeper = new Thread(this::deleteStorageAtExit, "hotverbs-exit");

    private Hotverbs(Map<String, String> properties) throws IOException {
        Map<String, String> all = new HashMap<>(properties);
        all.merge(
                Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                Bundles.sharedPackages(),
                (own, shared) -> own + "," + shared);
        // The JVM has one URL handler factory, which is the program's.
        all.putIfAbsent("felix.service.urlhandlers", "false");
        // Felix would write their version with the digits of the default locale, and then fail to read it.
        all.putIfAbsent("jre-jpms", Bundles.platformPackages());
        storage = Files.createTempDirectory("hotverbs-embedded-");
        all.put(Constants.FRAMEWORK_STORAGE, storage.toString());
        all.put("hotverbs.installation", ownBundles().toString());
        framework = new org.apache.felix.framework.FrameworkFactory().newFramework(all);
    }

    private Path ownBundles() {
        return storage.resolve("own-bundles");
    }

    /**
     * Starts a runtime, and returns when its devices are there.
     *
     * @throws VerbsException {@code EIO} if it cannot start
     */
    public static Hotverbs start() {
        return start(Map.of());
    }

    /**
     * Starts a runtime whose framework has these properties too. The system properties of the same names are their defaults.
     *
     * <ul>
     *   <li>{@code hotverbs.default.cards=false}: it has only the real cards.
     *   <li>{@code hotverbs.providers} and {@code hotverbs.repository}: the folder of provider jars to watch, and a repository's index.
     *   <li>{@code hotverbs.attach=true}: the same user can open its shell with {@code hotverbs attach}.
     *   <li>{@code hotverbs.metrics}: the {@code ADDRESS:PORT} at which it serves metrics.
     *   <li>{@code hotverbs.daemon=true}: it does not keep the JVM alive, and its files are deleted when that exits.
     * </ul>
     *
     * @throws VerbsException {@code EIO} if it cannot start
     */
    public static Hotverbs start(Map<String, String> frameworkProperties) {
        if (!Boolean.parseBoolean(frameworkProperties.getOrDefault(DAEMON, System.getProperty(DAEMON)))) {
            return startOnThisThread(frameworkProperties);
        }
        try {
            // Felix's threads are daemons if the one that starts it is.
            Hotverbs runtime = CompletableFuture.supplyAsync(
                            () -> startOnThisThread(frameworkProperties),
                            Thread.ofPlatform().daemon().name("hotverbs-start")::start)
                    .join();
            Runtime.getRuntime().addShutdownHook(runtime.sweeper);
            return runtime;
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof VerbsException refusal ? refusal : failure;
        }
    }

    private static Hotverbs startOnThisThread(Map<String, String> frameworkProperties) {
        Hotverbs runtime = null;
        try {
            runtime = new Hotverbs(frameworkProperties);
            runtime.framework.start();
            var onDemand = new OnDemand(runtime.context());
            Bundles.startAll(runtime.context(), runtime.ownBundles(), onDemand.wantsAttach());
            onDemand.startFeatures();
            if (!"false".equalsIgnoreCase(runtime.context().getProperty("hotverbs.default.cards"))) {
                CardSpec.defaults().forEach(runtime.cards()::plug);
            }
            onDemand.offerAttach();
            return runtime;
        } catch (IOException | BundleException | RuntimeException failure) {
            if (runtime != null) {
                runtime.close();
            }
            throw new VerbsException(Errno.EIO, "Hotverbs cannot start: " + failure, failure);
        }
    }

    /** Returns the devices that there are now, by name. */
    public List<Device> devices() {
        try {
            return context().getServiceReferences(Device.class, null).stream()
                    .map(context()::getService)
                    .filter(Objects::nonNull)
                    .sorted(Comparator.comparing(Device::name))
                    .toList();
        } catch (InvalidSyntaxException impossible) {
            throw new AssertionError("there is no filter", impossible);
        }
    }

    /**
     * Returns one device.
     *
     * @throws VerbsException {@code ENODEV}, with the names that there are
     */
    public Device device(String name) {
        List<Device> all = devices();
        return all.stream()
                .filter(device -> device.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new VerbsException(
                        Errno.ENODEV,
                        "no device is named '" + name + "'; there are "
                                + all.stream().map(Device::name).toList()));
    }

    /** Returns what swaps providers. */
    public DeviceAdmin admin() {
        return service(DeviceAdmin.class);
    }

    /** Returns what plugs and pulls modelled cards. */
    public CardAdmin cards() {
        return service(CardAdmin.class);
    }

    /** Returns what finds real cards. */
    public HardwareAdmin hardware() {
        return service(HardwareAdmin.class);
    }

    /**
     * Sets the configuration of a PID, such as {@code io.hotverbs.core}. It takes effect soon after this returns.
     *
     * @throws VerbsException {@code EIO} if it cannot be stored
     */
    public void configure(String pid, Map<String, ?> settings) {
        try {
            service(ConfigurationAdmin.class).getConfiguration(pid, "?").update(FrameworkUtil.asDictionary(settings));
        } catch (IOException failure) {
            throw new VerbsException(Errno.EIO, "cannot store the configuration " + pid + ": " + failure, failure);
        }
    }

    /**
     * Returns the framework's context, for installing further bundles.
     *
     * @throws VerbsException {@code ENOENT} once the runtime is closed, as every other method does
     */
    public BundleContext context() {
        BundleContext context = framework.getBundleContext();
        if (context == null) {
            throw new VerbsException(Errno.ENOENT, "the runtime is closed");
        }
        return context;
    }

    /**
     * Returns one of the framework's services, such as the {@link java.nio.channels.spi.SelectorProvider} whose sockets go by verbs.
     *
     * @throws VerbsException {@code ENOENT} if there is none
     * @since 0.2
     */
    public <T> T service(Class<T> type) {
        return Optional.ofNullable(context().getServiceReference(type))
                .map(context()::getService)
                .orElseThrow(() ->
                        new VerbsException(Errno.ENOENT, "the bundle of " + type.getSimpleName() + " is not active"));
    }

    /** Stops the framework, which closes all that was opened on its devices, and deletes its files. Closing again does nothing. */
    @Override
    public synchronized void close() {
        boolean interrupted = Thread.interrupted();
        try {
            framework.stop();
            framework.waitForStop(STOP_TIMEOUT.toMillis());
            deleteStorage();
            dropSweeper();
        } catch (BundleException | IOException failure) {
            throw new VerbsException(Errno.EIO, "Hotverbs cannot clean up: " + failure, failure);
        } catch (InterruptedException _) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void dropSweeper() {
        try {
            Runtime.getRuntime().removeShutdownHook(sweeper);
        } catch (IllegalStateException _) {
            // The JVM is exiting, and the sweeper finds nothing.
        }
    }

    private synchronized void deleteStorageAtExit() {
        try {
            deleteStorage();
        } catch (IOException failure) {
            LoggerFactory.getLogger(Hotverbs.class).warn("Cannot delete {}: {}", storage, failure.toString());
        }
    }

    private void deleteStorage() throws IOException {
        if (Files.exists(storage)) {
            try (Stream<Path> files = Files.walk(storage)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
