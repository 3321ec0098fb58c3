package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Counters;
import org.apache.felix.service.command.CommandSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:counters",
        description = "Shows what a device has counted since it was plugged in.",
        footer = "  verbs:counters sim0")
final class CountersCommand extends VerbsCommand {
    @Parameters(paramLabel = "DEVICE", description = "The device's name.")
    String device = "";

    @Override
    Counters run(Services services, CommandSession session) {
        try (DeviceLease lease = DeviceLease.of(services.bundle(), device)) {
            return new Counters(lease.device().counters());
        }
    }
}
