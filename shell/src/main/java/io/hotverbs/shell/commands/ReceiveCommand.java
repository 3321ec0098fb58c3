package io.hotverbs.shell.commands;

import io.hotverbs.traffic.FileResult;
import io.hotverbs.traffic.Progress;
import io.hotverbs.verbs.Device;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:receive",
        description = "Waits for one file from verbs:send. It gets its name only when it is whole.",
        footer = "  verbs:receive copy.mkv")
final class ReceiveCommand extends FileCommand {
    @Parameters(paramLabel = "PATH", description = "Where to save it. A file that is there is replaced.")
    Path path = Path.of("");

    @Override
    FileResult transfer(Services services, List<Device> through, Progress progress) {
        return services.workloads().receive(locate(path), through, port, progress);
    }
}
