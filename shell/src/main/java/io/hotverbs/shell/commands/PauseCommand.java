package io.hotverbs.shell.commands;

import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.traffic.PauseResult;
import io.hotverbs.traffic.SoakPlan;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verbs:pause",
        description = "Measures what a swap costs busy queue pairs, each with 64 SENDs of 4 KiB outstanding.",
        footer = "  verbs:pause --qps 64")
final class PauseCommand extends VerbsCommand {
    @Option(names = "--model", paramLabel = "MODEL", description = "The kind of card (default: ${DEFAULT-VALUE}).")
    String model = "sim";

    @Option(names = "--qps", paramLabel = "N", description = "Queue pairs (default: ${DEFAULT-VALUE}).")
    int queuePairs = 64;

    @Option(names = "--swaps", paramLabel = "N", description = "Swaps, one every 2 s (default: ${DEFAULT-VALUE}).")
    int swaps = 5;

    @Override
    PauseResult run(Services services) {
        int pairs = Bounds.check("--qps", queuePairs, 1, SoakPlan.MAX_QUEUE_PAIRS);
        int count = Bounds.check("--swaps", swaps, 1, 10_000);
        return withCardSettings(() -> services.workloads().pause(pairs, count, model));
    }
}
