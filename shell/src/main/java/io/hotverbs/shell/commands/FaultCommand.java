package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.output.Notice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:fault",
        description = "Loses one chosen packet that a modelled card is going to send or receive.",
        footer = "  verbs:fault hfi0 TID_WRITE_DATA_LAST; verbs:trace hfi0 --write 1MiB")
final class FaultCommand extends DeviceCommand {

    @Parameters(index = "1", arity = "0..1", paramLabel = "PACKET", description = "Its name, as verbs:trace prints it.")
    @Nullable
    String packet;

    @Option(names = "--nth", paramLabel = "N", description = "Which of those packets to lose (default: the next).")
    int nth = 1;

    @Option(names = "--clear", description = "Forget the losses that have not happened yet.")
    boolean clear;

    @Override
    Notice run(Services services) {
        String chosen = packet;
        if (clear == (chosen != null)) {
            throw CommandException.usage("give either a PACKET or --clear (see verbs:fault --help)");
        }
        if (chosen == null) {
            services.cards().clearDrops(device);
            return new Notice(device, "will lose no chosen packet");
        }
        return withCardSettings(() -> {
            services.cards().dropPacket(device, chosen, Bounds.check("--nth", nth, 1, Integer.MAX_VALUE));
            return new Notice(device, "will lose " + chosen + " number " + nth);
        });
    }
}
