package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.QueuePairList;
import io.hotverbs.verbs.Device;
import picocli.CommandLine.Command;

@Command(name = "verbs:qps", description = "Lists the queue pairs, whoever has made them.", footer = "  verbs:qps sim0")
final class QpsCommand extends ListingCommand {

    @Override
    QueuePairList run(Services services) {
        return new QueuePairList(DeviceLease.map(services.bundle(), device, Device::name).stream()
                .flatMap(name ->
                        services.devices().queuePairs(name).stream().map(pair -> QueuePairList.Entry.of(name, pair)))
                .toList());
    }
}
