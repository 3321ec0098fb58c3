package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Rescan;
import io.hotverbs.verbs.admin.HardwareAdmin;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:rescan",
        description =
                "Looks for real cards, reads the providers folder and the repository again, and matches the cards that have been flashed or have no provider.",
        footer = "  verbs:rescan")
final class RescanCommand extends VerbsCommand {
    @Override
    Rescan run(Services services) {
        services.hardware().ifPresent(HardwareAdmin::rescan);
        var rescan = new Rescan(services.devices().rescan(), services.devices().problems());
        rescan.swaps().stream()
                .filter(swap -> swap.failure() != null)
                .findFirst()
                .ifPresent(swap -> fault = swap.device() + " was not swapped: " + swap.failure());
        return rescan;
    }
}
