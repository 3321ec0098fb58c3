package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.QueuePairList;
import io.hotverbs.verbs.Device;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "verbs:qps", description = "Lists the queue pairs, whoever has made them.", footer = "  verbs:qps sim0")
final class QpsCommand extends VerbsCommand {
    @Parameters(arity = "0..1", paramLabel = "DEVICE", description = "Only this device's (default: all).")
    @Nullable
    String device;

    @Override
    QueuePairList run(Services services) {
        return new QueuePairList(DeviceLease.map(services.bundle(), device, Device::name).stream()
                .flatMap(name ->
                        services.devices().queuePairs(name).stream().map(pair -> QueuePairList.Entry.of(name, pair)))
                .toList());
    }
}
