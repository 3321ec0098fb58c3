package io.hotverbs.shell.commands;

import picocli.CommandLine.Command;
import org.apache.felix.service.command.CommandSession;
import io.hotverbs.verbs.Device;
import io.hotverbs.traffic.FileResult;
import java.util.List;
import picocli.CommandLine.Parameters;
import java.nio.file.Path;
import io.hotverbs.traffic.Progress;
@Command(name = "verbs:receive", description = "Waits for one file from verbs:send. It gets its name only when it is whole.", footer = "  verbs:receive copy.mkv")
final class ReceiveCommand extends FileCommand {
    @Parameters(paramLabel = "PATH", description = "Where to save it. A file that is there is replaced.")
    Path path = Path.of("");

    @Override
    FileResult transfer(Services services, CommandSession session, List<Device> through, Progress progress) {
        return services.workloads().receive(session.currentDir().resolve(path), through, port, progress);
    }
}
