package io.hotverbs.shell.commands;

import io.hotverbs.verbs.admin.SwapReport;
import org.apache.felix.service.command.CommandSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:rollback",
        description =
                "Swaps a device back to the provider that it had before. Each further call goes one further back.",
        footer = "  verbs:rollback hns0")
final class RollbackCommand extends VerbsCommand {
    @Parameters(index = "0", paramLabel = "DEVICE", description = "The device's name.")
    String device = "";

    @Override
    SwapReport run(Services services, CommandSession session) {
        return services.devices().rollBack(device);
    }
}
