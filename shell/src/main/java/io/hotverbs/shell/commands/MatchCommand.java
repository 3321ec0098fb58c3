package io.hotverbs.shell.commands;

import io.hotverbs.verbs.admin.MatchReport;
import org.apache.felix.service.command.CommandSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:match",
        description = "Says what a card has, what each provider needs, and why it won or lost.",
        footer = "  verbs:match hns0")
final class MatchCommand extends VerbsCommand {
    @Parameters(index = "0", paramLabel = "DEVICE", description = "The device's name.")
    String device = "";

    @Override
    MatchReport run(Services services, CommandSession session) {
        return services.devices().match(device);
    }
}
