package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.arguments.Bounds;
import io.hotverbs.shell.output.ProgressBar;
import io.hotverbs.traffic.FileResult;
import io.hotverbs.traffic.Progress;
import io.hotverbs.verbs.Device;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What the two ends of sending a file share. */
abstract class FileCommand extends VerbsCommand {
    private static final String ONLY_LOCAL =
            "only this runtime can be reached: for another process or host, both sides first need verbs:add NAME --link udp --address OWN_IP";

    @Option(
            names = {"-d", "--device"},
            paramLabel = "DEVICE",
            split = ",",
            description = "The devices to use, the best first (default: all that reach beyond this runtime).")
    List<String> devices = new ArrayList<>();

    @Option(
            names = {"-p", "--port"},
            paramLabel = "PORT",
            description = "The receiver's port (default: ${DEFAULT-VALUE}).")
    int port = FileResult.PORT;

    abstract FileResult transfer(Services services, List<Device> through, Progress progress);

    @Override
    final FileResult run(Services services) {
        Bounds.check("--port", port, 1, 65_535);
        List<DeviceLease> leases = new ArrayList<>();
        try (ProgressBar progress = screen().progressBar()) {
            for (String name : devices.isEmpty() ? usualDevices(services, progress) : devices) {
                leases.add(DeviceLease.of(services.bundle(), name.strip()));
            }
            var through = leases.stream().map(DeviceLease::device).distinct();
            return transfer(services, through.toList(), progress);
        } finally {
            leases.forEach(DeviceLease::close);
        }
    }

    private static List<String> usualDevices(Services services, Progress progress) {
        List<String> all = DeviceLease.names(services.bundle());
        List<String> farReaching = all.stream()
                .filter(name -> !services.infoOf(name).link().equals("local"))
                .toList();
        if (all.isEmpty()) {
            throw CommandException.failure("there is no device; see verbs:add");
        }
        if (farReaching.isEmpty()) {
            progress.onNote("Note: " + ONLY_LOCAL);
        }
        return farReaching.isEmpty() ? all : farReaching;
    }
}
