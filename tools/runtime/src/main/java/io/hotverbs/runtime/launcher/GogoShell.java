package io.hotverbs.runtime.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import org.jline.reader.LineReaderBuilder;
import org.jline.terminal.impl.DumbTerminal;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;

/** Starts Gogo's JLine bundle, which has the prompt and also commands such as {@code echo}, {@code grep} and {@code each}. */
final class GogoShell {
    static final String BUNDLE = "org.apache.felix.gogo.jline";

    /** The system property with which the build has its training run open the prompt. */
    private static final String ALWAYS_PROMPT = "hotverbs.prompt";

    private GogoShell() {}

    /** Finds out whether standard input is a terminal. If so, it loads the line editor meanwhile, which takes a quarter of a second. */
    static CompletableFuture<Boolean> findKeyboard() {
        return CompletableFuture.supplyAsync(() -> {
            try {
                boolean found = TerminalProvider.load("ffm").isSystemStream(SystemStream.Input)
                        || Boolean.getBoolean(ALWAYS_PROMPT);
                if (found) {
                    try (var nowhere =
                            new DumbTerminal(InputStream.nullInputStream(), OutputStream.nullOutputStream())) {
                        LineReaderBuilder.builder().terminal(nowhere).build();
                    }
                }
                return found;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
    }

    /** Opens the prompt. Leaving it stops the framework. */
    static void open(Container container) throws BundleException {

        start(container, "interactive");
    }

    /** Registers the commands, while the terminal, its signals and standard input stay with the caller. */
    static void offerCommandsOnly(Container container) throws BundleException {
        System.setProperty("gosh.args", "--nointeractive");
        System.setProperty("org.jline.terminal.provider", "dumb");
        start(container, "batch");
    }

    private static void start(Container container, String profile) throws BundleException {
        System.setProperty("gosh.home", Installation.gogoHome(profile).toString());
        // Allows a dumb terminal without a warning.
        System.setProperty("org.jline.terminal.dumb", "true");
        System.setProperty("jline.tmpdir", container.temporaryFolder().toString());
        container.bundle(BUNDLE).start(Bundle.START_TRANSIENT);
    }
}
