package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Notice;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:unpin",
        description = "Lets a pinned device have other providers again.",
        footer = "  verbs:unpin hns0")
final class UnpinCommand extends DeviceCommand {
    @Override
    Notice run(Services services) {
        services.devices().unpin(device);
        return new Notice(device, "is not pinned");
    }
}
