package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Counters;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:counters",
        description = "Shows what a device has counted since it was plugged in.",
        footer = "  verbs:counters sim0")
final class CountersCommand extends DeviceCommand {
    @Override
    Counters run(Services services) {
        try (DeviceLease lease = DeviceLease.of(services.bundle(), device)) {
            return new Counters(lease.device().counters());
        }
    }
}
