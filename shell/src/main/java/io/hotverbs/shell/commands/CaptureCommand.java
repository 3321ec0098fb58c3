package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.output.Notice;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:capture",
        description = "Writes the packets of a RoCE card to a pcap file, while other commands go on.",
        footer = "  verbs:capture sim0 sim0.pcap; verbs:trace sim0 --write 16k; verbs:capture sim0 --stop")
final class CaptureCommand extends DeviceCommand {

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "Where to write. Only a capture is replaced.")
    @Nullable
    Path file;

    @Option(names = "--seconds", paramLabel = "N", description = "Wait this long, and then stop.")
    @Nullable
    Double seconds;

    @Option(names = "--stop", description = "End the capture. Pulling the card or leaving does too.")
    boolean stops;

    @Override
    Notice run(Services services) {
        if (stops != (file == null) || (stops && seconds != null)) {
            throw CommandException.usage("give either a FILE or --stop (see verbs:capture --help)");
        }
        if (file != null) {
            Duration time = seconds == null ? null : Bounds.seconds("--seconds", seconds);
            Path target = locate(file);
            services.cards().startCapture(device, target);
            if (time == null) {
                return new Notice(device, "is being captured in " + target);
            }
            try {
                Thread.sleep(time);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
        return new Notice(device, "had " + services.cards().stopCapture(device) + " packets captured");
    }
}
