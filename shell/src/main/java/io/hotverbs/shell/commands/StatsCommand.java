package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Counters;
import io.hotverbs.shell.output.Statistics;
import io.hotverbs.verbs.admin.SwapRecord;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:stats",
        description = "Shows the devices' traffic and troubles side by side.",
        footer = "  verbs:stats --json")
final class StatsCommand extends ListingCommand {

    @Override
    Statistics run(Services services) {
        List<SwapRecord> history = services.devices().history();
        return new Statistics(DeviceLease.map(services.bundle(), device, each -> {
            String name = each.name();
            int pairs = services.devices().queuePairs(name).size();
            return new Statistics.Entry(
                    name, pairs, ThroughputSampler.changesOf(name, history).count(), new Counters(each.counters()));
        }));
    }
}
