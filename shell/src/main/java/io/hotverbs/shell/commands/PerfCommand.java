package io.hotverbs.shell.commands;

import static java.util.Objects.requireNonNullElse;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.arguments.ModelOptions;
import io.hotverbs.shell.arguments.SizeConverter;
import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfResult;
import io.hotverbs.traffic.PerfTest;
import java.time.Duration;
import org.apache.felix.service.command.CommandSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:perf",
        description =
                "Measures latency or bandwidth between two new cards. Over shm, the other card is in a second process.",
        footer = "  verbs:perf write_bw --link shm --size 1MiB --seconds 5")
final class PerfCommand extends VerbsCommand {
    private static final double MIN_SECONDS = 0.001;
    private static final double MAX_SECONDS = 86_400;

    @Parameters(paramLabel = "TEST", description = "One of ${COMPLETION-CANDIDATES}.")
    PerfTest test = PerfTest.SEND_LAT;

    @Option(names = "--model", paramLabel = "MODEL", description = "The kind of card (default: ${DEFAULT-VALUE}).")
    String model = "sim";

    @Mixin
    ModelOptions options = new ModelOptions();

    @Option(names = "--link", paramLabel = "LINK", description = "local or shm (default: ${DEFAULT-VALUE}).")
    String link = "shm";

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "Bytes per message (default: 64 for latency, 1MiB for bandwidth, 8 for atomics).")
    @Nullable
    Long size;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            defaultValue = "2",
            description = "How long to measure (default: ${DEFAULT-VALUE}).")
    double seconds;

    @Override
    PerfResult run(Services services, CommandSession session) {
        long bytes = Bounds.check("--size", requireNonNullElse(size, test.defaultSize()), 1L, PerfPlan.MAX_SIZE);
        if (test.isAtomic() && bytes != Long.BYTES) {
            throw CommandException.usage("--size must be " + Long.BYTES + " for " + test + ", not " + bytes);
        }
        Duration duration =
                Duration.ofNanos(Math.round(Bounds.check("--seconds", seconds, MIN_SECONDS, MAX_SECONDS) * 1e9));
        return withCardSettings(
                () -> services.workloads().perf(new PerfPlan(test, model, options.settings(), link, bytes, duration)));
    }
}
