package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.arguments.FaultOptions;
import io.hotverbs.shell.arguments.ModelOptions;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:add",
        description = "Plugs in a modelled card.",
        footer = "  verbs:add lossy0 --model sim --link shm --loss 0.01")
final class AddCommand extends VerbsCommand {
    @Parameters(paramLabel = "NAME", description = "The new device's name.")
    String name = "";

    @Option(names = "--model", paramLabel = "MODEL", description = "The kind of card (default: ${DEFAULT-VALUE}).")
    String model = "sim";

    @Option(names = "--firmware", paramLabel = "VERSION", description = "Its firmware (default: the model's).")
    @Nullable
    String firmware;

    @Mixin
    ModelOptions options = new ModelOptions();

    @Option(names = "--link", paramLabel = "LINK", description = "local, shm or udp (default: ${DEFAULT-VALUE}).")
    String link = "local";

    @Option(
            names = "--address",
            paramLabel = "IP",
            description = "Its IPv4 or IPv6 address: on udp, one of this host's (default: random).")
    @Nullable
    String address;

    @Option(
            names = "--peers",
            paramLabel = "IP,...",
            description = "On udp: the only addresses or subnets to talk to (default: all).")
    @Nullable
    String peers;

    @Mixin
    FaultOptions faults = new FaultOptions();

    @Override
    DeviceInfo run(Services services) {
        return withCardSettings(() -> {
            services.cards().plug(card());
            return services.find(name.strip())
                    .orElseThrow(() -> CommandException.failure("'" + name + "' was pulled as soon as it was plugged"));
        });
    }

    private CardSpec card() {
        CardSpec card = CardSpec.of(name, model)
                .link(link)
                .loss(faults.loss)
                .duplication(faults.duplication)
                .reordering(faults.reordering)
                .delay(faults.delay)
                .seed(faults.seed);
        if (firmware != null) {
            card.firmware(firmware);
        }
        options.settings().forEach(card::set);
        if (address != null) {
            card.address(address);
        }
        if (peers != null) {
            card.peers(List.of(peers));
        }
        return card;
    }
}
