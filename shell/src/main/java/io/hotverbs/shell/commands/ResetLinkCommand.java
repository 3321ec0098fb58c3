package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Notice;
import org.apache.felix.service.command.CommandSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:resetlink",
        description = "Resets a card's link, where its firmware and provider can. Reliable connections carry on.",
        footer = "  verbs:resetlink hfi0")
final class ResetLinkCommand extends VerbsCommand {

    @Parameters(paramLabel = "DEVICE", description = "The device's name.")
    String device = "";

    @Override
    Notice run(Services services, CommandSession session) {
        services.devices().resetLink(device);
        return new Notice(device, "has reset its link");
    }
}
