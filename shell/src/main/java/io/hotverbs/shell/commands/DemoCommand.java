package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.DemoProgress;
import io.hotverbs.traffic.DemoResult;
import java.io.Console;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.felix.service.command.CommandSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:demo",
        description =
                "Streams a file to a second process while the provider is swapped on both sides, and compares SHA-256.",
        footer = "  ./hotverbs demo video.mkv --out copy.mkv")
final class DemoCommand extends VerbsCommand {
    private static final String GOGO_TERMINAL = ".terminal";

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "What to send (default: generated data).")
    @Nullable
    Path file;

    @Option(names = "--out", paramLabel = "PATH", description = "Where to save the copy (default: nowhere).")
    @Nullable
    Path out;

    @Override
    @SuppressWarnings("SystemConsoleNull") // JDK 25 returns null without a terminal; 22 to 24 did not.
    DemoResult run(Services services, CommandSession session) {
        Console console = System.console();
        try (DemoProgress progress =
                new DemoProgress(text -> show(text, session), console != null && console.isTerminal())) {
            return services.workloads().demo(resolve(session, file), resolve(session, out), progress);
        }
    }

    @Override
    Optional<String> faultIn(Object result) {
        if (result instanceof DemoResult demo && !demo.passed()) {
            return Optional.of(
                    demo.consumerRestarts() > 0
                                    || (demo.secondPart() != null
                                            && demo.secondPart().consumerRestarts() > 0)
                            ? "the demo failed: a consumer was restarted"
                            : "the demo failed: the copy differs from what was sent");
        }
        return Optional.empty();
    }

    private static void show(String text, CommandSession session) {
        // After Ctrl-C the prompt is already back, and erasing the bar would erase that.
        if (Thread.currentThread().isInterrupted()) {
            return;
        }
        // At the prompt System.err is buffered, and an interrupt in mid-write would close the terminal under it.
        PrintStream screen = session.get(GOGO_TERMINAL) == null ? System.err : session.getConsole();
        screen.print(text);
        screen.flush();
    }

    private static @Nullable Path resolve(CommandSession session, @Nullable Path path) {
        return path == null ? null : session.currentDir().resolve(path);
    }
}
