package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.admin.SwapRecord;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "verbs:history",
        description = "Lists the swaps that were made or tried, oldest first.",
        footer = "  verbs:history hns0")
final class HistoryCommand extends ListingCommand {

    @Override
    List<SwapRecord> run(Services services) {
        List<SwapRecord> swaps = services.devices().history().stream()
                .filter(swap -> device == null || swap.device().equals(device))
                .toList();
        if (swaps.isEmpty() && device != null && services.find(device).isEmpty()) {
            throw CommandException.failure("no device is or was named '" + device + "'");
        }
        return swaps;
    }
}
