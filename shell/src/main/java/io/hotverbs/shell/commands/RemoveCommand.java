package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Removal;
import org.apache.felix.service.command.CommandSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:remove",
        description = "Pulls out a modelled card. Whoever uses it sees the device lost.",
        footer = "  verbs:remove sim1")
final class RemoveCommand extends VerbsCommand {
    @Parameters(paramLabel = "DEVICE", description = "The device's name.")
    String name = "";

    @Override
    Removal run(Services services, CommandSession session) {
        boolean isPinned = services.devices().devices().stream()
                .anyMatch(device -> device.name().equals(name) && device.pinnedTo() != null);
        services.cards().unplug(name);
        if (isPinned) {
            services.devices().unpin(name);
        }
        return new Removal(name);
    }
}
