package io.hotverbs.shell.commands;

import io.hotverbs.verbs.admin.SwapReport;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:rollback",
        description =
                "Swaps a device back to the provider that it had before, and puts the one it leaves in quarantine. Each further call goes one further back.",
        footer = "  verbs:rollback hns0")
final class RollbackCommand extends DeviceCommand {
    @Override
    SwapReport run(Services services) {
        return services.devices().rollBack(device);
    }
}
