package io.hotverbs.shell.commands;

import io.hotverbs.verbs.admin.MatchReport;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:match",
        description = "Says what a card has, what each provider needs, and why it won or lost.",
        footer = "  verbs:match hns0")
final class MatchCommand extends DeviceCommand {
    @Override
    MatchReport run(Services services) {
        return services.devices().match(device);
    }
}
