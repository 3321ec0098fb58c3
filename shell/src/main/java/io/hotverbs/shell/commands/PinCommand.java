package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.Notice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:pin",
        description = "Keeps a device on one provider, whatever else arrives.",
        footer = "  verbs:pin hns0 hip08:1")
final class PinCommand extends DeviceCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PROVIDER",
            description = "NAME or NAME:VERSION to swap to first (default: the one that it has).")
    @Nullable
    String provider;

    @Override
    Notice run(Services services) {
        return new Notice(device, "is pinned to " + services.devices().pin(device, provider));
    }
}
