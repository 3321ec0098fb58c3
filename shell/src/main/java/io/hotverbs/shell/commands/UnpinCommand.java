package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Notice;
import org.apache.felix.service.command.CommandSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:unpin",
        description = "Lets a pinned device have other providers again.",
        footer = "  verbs:unpin hns0")
final class UnpinCommand extends VerbsCommand {
    @Parameters(index = "0", paramLabel = "DEVICE", description = "The device's name.")
    String device = "";

    @Override
    Notice run(Services services, CommandSession session) {
        services.devices().unpin(device);
        return new Notice(device, "is not pinned");
    }
}
