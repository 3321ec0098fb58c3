package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Counters;
import io.hotverbs.shell.output.Statistics;
import io.hotverbs.verbs.admin.SwapRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:stats",
        description = "Shows the devices' traffic and troubles side by side.",
        footer = "  verbs:stats --json")
final class StatsCommand extends VerbsCommand {
    @Parameters(arity = "0..1", paramLabel = "DEVICE", description = "Only this device's (default: all).")
    @Nullable
    String device;

    @Override
    Statistics run(Services services) {
        List<SwapRecord> history = services.devices().history();
        return new Statistics(DeviceLease.map(
                services.bundle(),
                device,
                each -> new Statistics.Entry(
                        each.name(),
                        services.devices().queuePairs(each.name()).size(),
                        history.stream()
                                .filter(swap -> swap.device().equals(each.name()) && ThroughputSampler.isChange(swap))
                                .count(),
                        new Counters(each.counters()))));
    }
}
