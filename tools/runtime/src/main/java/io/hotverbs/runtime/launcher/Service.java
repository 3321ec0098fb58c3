package io.hotverbs.runtime.launcher;

import io.hotverbs.runtime.Launch;
import io.hotverbs.runtime.Places;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code hotverbs serve}: a runtime with no terminal, which runs until it is told to end. */
@Command(
        name = "hotverbs serve",
        sortOptions = false,
        description = "Runs as a service until SIGTERM, and logs to standard error. hotverbs attach opens its shell.%n",
        footer = {"", "Example:", "  ./hotverbs --data /var/lib/hotverbs serve --metrics 127.0.0.1:9464"})
final class Service {
    private static final String LOGGER = "org.slf4j.simpleLogger.";

    @Mixin
    Places places = new Places();

    @Option(
            names = "--metrics",
            paramLabel = "ADDRESS:PORT",
            description = "Serve /metrics for Prometheus, and /health, over HTTP.")
    @Nullable
    String metrics;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final CompletableFuture<Boolean> wasAskedToEnd = new CompletableFuture<>();

    /** The word is at {@code index}, and the flags may stand on both its sides. Returns the exit status. */
    static int run(List<String> line, int index) throws Exception {
        List<String> flags = new ArrayList<>(line);
        flags.remove(index);
        var service = new Service();
        CommandLine parser = new CommandLine(service).setExpandAtFiles(false);
        try {
            parser.parseArgs(flags.toArray(String[]::new));
        } catch (ParameterException wrong) {
            throw Refusal.usage(wrong.getMessage() + " (see hotverbs serve --help)");
        }
        if (service.help) {
            parser.usage(System.out, Ansi.OFF);
        } else {
            service.serve();
        }
        return 0;
    }

    private void serve() throws Exception {
        Logger log = openLog();
        // Left to the JVM, these would give an exit status that says the service has failed.
        Stream.of("TERM", "INT", "HUP").forEach(signal -> Signals.register(signal, () -> wasAskedToEnd.complete(true)));
        try (var container = new Container(places, metrics == null ? Map.of() : Map.of(Launch.METRICS, metrics))) {
            container.start();
            container.awaitService(Launch.ENTRY);
            GogoShell.offerCommandsOnly(container);
            if (metrics != null) {
                requireMetrics(container);
            }
            container.onReady();
            log.info("Ready, as process {}", ProcessHandle.current().pid());
            Systemd.tell("READY=1");
            Thread.ofPlatform().daemon().name("hotverbs-serve").start(() -> awaitStop(container));
            if (!wasAskedToEnd.join()) {
                throw new Refusal("the framework has stopped");
            }
            log.info("Stopping");
            Systemd.tell("STOPPING=1");
        }
        log.info("Stopped");
    }

    /** It is opened before Gogo starts, which would lead the lines of some threads to an attached client. */
    private static Logger openLog() {
        Map.of(
                        "defaultLogLevel",
                        "info",
                        "showDateTime",
                        "true",
                        "dateTimeFormat",
                        "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                        "cacheOutputStream",
                        "true")
                .forEach((name, value) -> System.getProperties().putIfAbsent(LOGGER + name, value));
        return LoggerFactory.getLogger(Service.class);
    }

    private static void requireMetrics(Container container) throws BundleException, InterruptedException, Refusal {
        Callable<?> endpoint = container.awaitService(Launch.METRICS_ENTRY);
        try {
            endpoint.call();
        } catch (IOException taken) {
            throw new Refusal(String.valueOf(taken.getMessage()));
        } catch (Exception malformed) {
            throw Refusal.usage(String.valueOf(malformed.getMessage()));
        }
    }

    private void awaitStop(Container container) {
        try {
            container.awaitStop();
            wasAskedToEnd.complete(false);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
