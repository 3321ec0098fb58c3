package io.hotverbs.shell.commands;

import io.hotverbs.shell.arguments.DryRunOption;
import io.hotverbs.verbs.admin.SwapReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:firmware",
        description =
                "Changes a modelled card's firmware, and moves it to the best provider for that. If none could carry it, nothing changes.",
        footer = "  verbs:firmware hfi0 1.24.0")
final class FirmwareCommand extends DeviceCommand {
    @Parameters(index = "1", paramLabel = "VERSION", description = "As tools print it, such as 1.27.0 or v1.25.")
    String version = "";

    @Mixin
    DryRunOption dryRun = new DryRunOption();

    @Override
    SwapReport run(Services services) {
        return withCardSettings(() -> services.devices().flash(device, version, dryRun.mode()));
    }
}
