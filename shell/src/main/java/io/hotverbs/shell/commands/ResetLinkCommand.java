package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Notice;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:resetlink",
        description = "Resets a card's link, where its firmware and provider can. Reliable connections carry on.",
        footer = "  verbs:resetlink hfi0")
final class ResetLinkCommand extends DeviceCommand {

    @Override
    Notice run(Services services) {
        services.devices().resetLink(device);
        return new Notice(device, "has reset its link");
    }
}
