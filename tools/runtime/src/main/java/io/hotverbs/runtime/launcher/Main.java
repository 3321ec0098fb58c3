package io.hotverbs.runtime.launcher;

import io.hotverbs.runtime.Launch;
import io.hotverbs.runtime.Places;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import org.osgi.framework.BundleException;

/** Starts a runtime, hands it the terminal or the command line or has it serve, and leaves nothing behind. */
public final class Main {
    private static final Duration TIME_TO_UNWIND = Duration.ofSeconds(2);

    private static volatile boolean signalled;

    private Main() {}

    public static void main(String[] arguments) {
        // Felix cannot read the digits that it writes in some locales, and scripts read what the shell prints.
        Locale.setDefault(Locale.ROOT);
        int status;
        try {
            Places places = Places.in(arguments);
            if (isCommand("attach", places.rest())) {
                throw Refusal.usage("attach comes first, and takes the data folder after it: hotverbs attach DIR");
            }
            status = isCommand("serve", places.rest())
                    ? Service.run(
                            List.of(arguments), arguments.length - places.rest().size())
                    : runToItsEnd(places, List.of(arguments));
        } catch (Exception | Error failure) {
            status = failure instanceof Refusal refusal ? refusal.exitStatus : 1;
            // After a signal the JVM exits with that status, and a slow command may find its bundles gone.
            if (!signalled) {
                System.err.println("hotverbs: "
                        + (failure instanceof Refusal ? String.valueOf(failure.getMessage()) : failure.toString())
                                .replaceAll("\\p{Cc}+", " "));
            }
        }
        System.exit(status);
    }

    /** Alone, a word names a script if there is one. */
    private static boolean isCommand(String word, List<String> rest) {
        return rest.indexOf(word) == 0 && (rest.size() > 1 || !Files.isRegularFile(Path.of(word)));
    }

    private static int runToItsEnd(Places places, List<String> arguments)
            throws IOException, BundleException, InterruptedException {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        try (Container container = new Container(places, Map.of())) {
            CountDownLatch unwound = new CountDownLatch(1);
            closeOnSignal(container, unwound);
            try {
                return run(container, arguments);
            } finally {
                unwound.countDown();
            }
        }
    }

    private static int run(Container container, List<String> arguments)
            throws IOException, BundleException, InterruptedException {
        if (Boolean.getBoolean(Launch.PEER)) {
            PrintStream replies = System.out;
            System.setOut(System.err);
            container.start();
            BiConsumer<InputStream, PrintStream> peer = container.awaitService(Launch.PEER_ENTRY);
            peer.accept(System.in, replies);
            return 0;
        }
        CompletableFuture<Boolean> wantsPrompt = container.places.areAllArguments()
                ? GogoShell.findKeyboard()
                : CompletableFuture.completedFuture(false);
        container.start();
        ToIntFunction<List<String>> commandLine = container.awaitService(Launch.ENTRY);
        container.onReady();
        if (wantsPrompt.join()) {
            GogoShell.open(container);
            container.awaitStop();
            return 0;
        }
        GogoShell.offerCommandsOnly(container);
        return commandLine.applyAsInt(arguments);
    }

    /** On SIGINT or SIGTERM, gives the running command a moment to undo its work before the framework goes. */
    private static void closeOnSignal(Container container, CountDownLatch unwound) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime()
                .addShutdownHook(Thread.ofPlatform().name("hotverbs-exit").unstarted(() -> {
                    try (container) {
                        signalled = true;
                        main.interrupt();
                        var _ = unwound.await(TIME_TO_UNWIND.toMillis(), TimeUnit.MILLISECONDS);
                    } catch (InterruptedException hurried) {
                        Thread.currentThread().interrupt();
                    }
                }));
    }
}
