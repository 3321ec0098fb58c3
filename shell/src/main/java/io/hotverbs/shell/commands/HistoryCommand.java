package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.admin.SwapRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:history",
        description = "Lists the swaps that were made or tried, oldest first.",
        footer = "  verbs:history hns0")
final class HistoryCommand extends VerbsCommand {
    @Parameters(arity = "0..1", paramLabel = "DEVICE", description = "Only this device's (default: all).")
    @Nullable
    String device;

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
