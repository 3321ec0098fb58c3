package io.hotverbs.agent.host;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.nio.VerbsSelectorProvider;
import io.hotverbs.nio.way.Settings;
import io.hotverbs.nio.way.Switchboard;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.SettingsReader;
import io.hotverbs.verbs.internal.Threads;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.channels.spi.SelectorProvider;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.slf4j.LoggerFactory;

/** Gives a JVM the provider. That is made when the program first opens a channel, and its runtime when it first needs a card. */
public final class Host {
    private static final String PROVIDER_PROPERTY = "java.nio.channels.spi.SelectorProvider";
    private static final String STAND_IN = "io.hotverbs.agent.SystemProvider";

    /** A copy of Netty that has been moved to another package has its properties there too. */
    private static final List<String> NETTY_PREFIXES = List.of(
            "",
            "io.grpc.netty.shaded.",
            "org.apache.flink.shaded.netty4.",
            "org.apache.hbase.thirdparty.",
            "org.apache.ratis.thirdparty.",
            "org.sparkproject.",
            "org.sparkproject.connect.");

    /** Felix's threads inherit from the one that starts it, so they become daemons and never see the program's class loader. */
    private static final Executor OWN_THREAD = task -> {
        Thread thread = Threads.named("hotverbs-agent").newThread(task);
        thread.setContextClassLoader(Host.class.getClassLoader());
        thread.start();
    };

    private final JdkInternals jdk;
    private final Settings settings;
    private final boolean allowsAttach;
    private final Optional<String> metrics;
    private final Object starting = new Object();
    private volatile @Nullable SelectorProvider provider;
    private volatile @Nullable CompletableFuture<Hotverbs> runtime;

    private Host(JdkInternals jdk, Settings settings, boolean allowsAttach, Optional<String> metrics) {
        this.jdk = jdk;
        this.allowsAttach = allowsAttach;
        this.metrics = metrics;
        this.settings = settings;
    }

    /** Ends the JVM with status 2 if the options are wrong. */
    public static void install(String options, Instrumentation instrumentation) {
        Settings settings;
        boolean allowsAttach;
        Optional<String> metrics;
        try {
            var reader = new SettingsReader(parse(options));
            StandardErrorLog.isVerbose = reader.flag("verbose", false);
            allowsAttach = reader.flag("attach", true);
            metrics = reader.optional("metrics", "ADDRESS:PORT", text -> text.matches(".*:[0-9]+") ? text : null);
            settings = Settings.read(reader);
        } catch (VerbsException wrong) {
            System.err.println("hotverbs: " + wrong.reason());
            Runtime.getRuntime().exit(2);
            return;
        }
        try {
            var jdk = new JdkInternals(instrumentation);
            jdk.loadModules();
            StandardErrorLog.bindDespiteProperties();
            new Host(jdk, settings, allowsAttach, metrics).becomeSystemProvider();
        } catch (IllegalStateException | LinkageError failure) {
            giveUp(failure);
            return;
        }
        NETTY_PREFIXES.forEach(
                prefix -> System.getProperties().putIfAbsent(prefix + "io.netty.transport.noNative", "true"));
    }

    private static void giveUp(Throwable why) {
        System.err.println("hotverbs: this JVM's sockets stay on TCP: " + why.getMessage());
    }

    /** Reads {@code NAME=VALUE,NAME=VALUE}, in which a value may be a list with commas. Subnets add up. */
    private static Map<String, String> parse(String options) {
        Map<String, String> settings = new HashMap<>();
        for (String option : options.isEmpty() ? new String[0] : options.split(",(?=[^,]*=|verbose)")) {
            String[] parts = option.split("=", 2);
            String name = parts[0].strip();
            settings.merge(
                    name,
                    parts.length == 1 ? "true" : parts[1],
                    (first, more) -> name.equals("subnets") ? first + "," + more : more);
        }
        return settings;
    }

    @SuppressWarnings("unchecked") // this class cannot name the stand-in's type
    private void becomeSystemProvider() {
        if (System.getProperties().putIfAbsent(PROVIDER_PROPERTY, STAND_IN) != null) {
            throw new IllegalStateException("it is told to use another SelectorProvider");
        }
        SelectorProvider system = SelectorProvider.provider();
        // A program that hands its properties to another JVM must not hand on this one.
        System.clearProperty(PROVIDER_PROPERTY);
        if (!system.getClass().getName().equals(STAND_IN)) {
            throw new IllegalStateException("an earlier agent has used the JDK's SelectorProvider");
        }
        ((Consumer<Supplier<SelectorProvider>>) system).accept(this::provider);
    }

    private SelectorProvider provider() {
        SelectorProvider known = provider;
        return known == null ? makeProvider() : known;
    }

    private synchronized SelectorProvider makeProvider() {
        SelectorProvider known = provider;
        if (known == null) {
            provider = known =
                    CompletableFuture.supplyAsync(this::newProvider, OWN_THREAD).join();
        }
        return known;
    }

    private SelectorProvider newProvider() {
        try {
            var switchboard = new Switchboard(this::context, settings, false);
            jdk.runLastAtExit(() -> CompletableFuture.runAsync(() -> stop(switchboard), OWN_THREAD)
                    .join());
            return new VerbsSelectorProvider(SelectorProvider.provider(), jdk.selectorProvider(), switchboard);
        } catch (RuntimeException | LinkageError failure) {
            giveUp(failure);
            return jdk.selectorProvider();
        }
    }

    private BundleContext context() {
        CompletableFuture<Hotverbs> started;
        synchronized (starting) {
            started = runtime;
            if (started == null) {
                runtime = started = CompletableFuture.supplyAsync(this::start, OWN_THREAD);
            }
        }
        try {
            return started.join().context();
        } catch (CompletionException failure) {
            throw new IllegalStateException(String.valueOf(failure.getCause()), failure);
        }
    }

    private Hotverbs start() {
        jdk.allowNativeAccess();
        // Felix logs to standard output.
        Map<String, String> properties = new HashMap<>(
                Map.of("hotverbs.default.cards", "false", "hotverbs.start.jmx", "false", "felix.log.level", "0"));
        properties.put("hotverbs.attach", Boolean.toString(allowsAttach));
        // A listener waits for the runtime, so that of the metrics can be opened only afterwards.
        properties.put("hotverbs.metrics", "");
        if (!jdk.latePackages().isEmpty()) {
            properties.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, jdk.latePackages());
        }
        Hotverbs started = jdk.withoutUnsafeWarning(() -> Hotverbs.start(properties));
        metrics.ifPresent(address -> started.configure("io.hotverbs.metrics", Map.of("address", address)));
        return started;
    }

    private void stop(Switchboard switchboard) {
        try {
            switchboard.closeAtExit();
            CompletableFuture<Hotverbs> started = runtime;
            if (started != null && !started.isCompletedExceptionally()) {
                started.join().close();
            }
        } catch (IOException | RuntimeException failure) {
            LoggerFactory.getLogger(Host.class).warn("Cannot clean up: {}", failure.toString());
        }
    }
}
