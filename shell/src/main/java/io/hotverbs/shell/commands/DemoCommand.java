package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.ProgressBar;
import io.hotverbs.traffic.DemoResult;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:demo",
        description = "Streams a file to a second process through swaps and the loss of a card. It compares SHA-256.",
        footer = "  ./hotverbs demo video.mkv --out copy.mkv")
final class DemoCommand extends VerbsCommand {

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "What to send (default: generated data).")
    @Nullable
    Path file;

    @Option(names = "--out", paramLabel = "PATH", description = "Where to save the copy (default: nowhere).")
    @Nullable
    Path out;

    @Override
    DemoResult run(Services services) {
        try (ProgressBar progress = screen().progressBar()) {
            DemoResult demo = services.workloads().demo(resolve(file), resolve(out), progress);
            if (!demo.passed()) {
                fault = "the demo failed: "
                        + (restarted(demo) ? "a consumer was restarted" : "the copy differs from what was sent");
            }
            return demo;
        }
    }

    private static boolean restarted(DemoResult demo) {
        return demo.consumerRestarts() > 0
                || (demo.secondPart() != null && demo.secondPart().consumerRestarts() > 0)
                || (demo.thirdPart() != null && demo.thirdPart().consumerActivations() > 1);
    }

    private @Nullable Path resolve(@Nullable Path path) {
        return path == null ? null : locate(path);
    }
}
