package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Removal;
import io.hotverbs.verbs.admin.DeviceInfo;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:remove",
        description = "Pulls out a modelled card. Whoever uses it sees the device lost.",
        footer = "  verbs:remove sim1")
final class RemoveCommand extends DeviceCommand {
    @Override
    Removal run(Services services) {
        boolean isPinned = services.find(device).map(DeviceInfo::pinnedTo).isPresent();
        services.cards().unplug(device);
        if (isPinned) {
            services.devices().unpin(device);
        }
        return new Removal(device);
    }
}
