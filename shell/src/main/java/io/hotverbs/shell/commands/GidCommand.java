package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.output.Addresses;
import io.hotverbs.verbs.admin.HardwareAdmin;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:gid",
        description = "Lists a real card's addresses, or chooses the one that it goes by.",
        footer = "  verbs:gid mlx5_0 3")
final class GidCommand extends DeviceCommand {
    @Parameters(index = "1", arity = "0..1", paramLabel = "INDEX", description = "The slot to use from now on.")
    @Nullable
    Integer index;

    @Option(names = "--auto", description = "Forget the choice: prefer RoCE v2, a routable address, and IPv4.")
    boolean auto;

    @Override
    Addresses run(Services services) {
        if (auto && index != null) {
            throw CommandException.usage("give either INDEX or --auto");
        }
        HardwareAdmin hardware = services.requireHardware();
        if (auto || index != null) {
            hardware.chooseGid(device, index);
        }
        return new Addresses(device, hardware.gids(device));
    }
}
