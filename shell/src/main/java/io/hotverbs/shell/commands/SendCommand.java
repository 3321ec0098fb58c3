package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.arguments.Hosts;
import io.hotverbs.traffic.FileResult;
import io.hotverbs.traffic.Progress;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:send",
        description =
                "Sends a file to a verbs:receive, and checks its SHA-256. If a device is lost, it goes on through the next.",
        footer = "  verbs:send video.mkv 192.0.2.7")
final class SendCommand extends FileCommand {
    @Parameters(index = "0", paramLabel = "FILE", description = "What to send.")
    Path file = Path.of("");

    @Parameters(
            index = "1",
            arity = "1",
            paramLabel = "HOST",
            split = ",",
            description = "The receiver's name or address; or several of its addresses, joined by commas.")
    List<String> hosts = new ArrayList<>();

    @Override
    FileResult transfer(Services services, List<Device> through, Progress progress) {
        List<Gid> receiver = hosts.stream()
                .flatMap(host -> Hosts.addressesOf(host).stream())
                .distinct()
                .toList();
        if (receiver.isEmpty()) {
            throw CommandException.usage("HOST is empty");
        }
        return services.workloads().send(locate(file), through, receiver, port, progress);
    }
}
