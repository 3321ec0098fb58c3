package io.hotverbs.shell.commands;

import io.hotverbs.conformance.ConformanceKit;
import io.hotverbs.conformance.Report;
import io.hotverbs.shell.output.Conformance;
import java.util.Optional;
import org.apache.felix.service.command.CommandSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:conformance",
        description = "Checks a device against the rules of verbs.",
        footer = "  verbs:conformance sim0 --swaps")
final class ConformanceCommand extends VerbsCommand {
    @Parameters(paramLabel = "DEVICE", description = "The device's name.")
    String device = "";

    @Option(names = "--swaps", description = "Swap the device to its own provider between every two calls.")
    boolean swaps;

    @Override
    Conformance run(Services services, CommandSession session) {
        try (DeviceLease lease = DeviceLease.of(services.bundle(), device)) {
            KitOperator operator = new KitOperator(services, device);
            ConformanceKit kit = ConformanceKit.on(lease.device()).withOperator(operator);
            Report report = (swaps ? kit.withSwaps(() -> operator.swap(device)) : kit).run();
            return Conformance.of(device, report, operator.swaps());
        }
    }

    @Override
    Optional<String> faultIn(Object result) {
        return result instanceof Conformance found && found.failed() > 0
                ? Optional.of(device + " broke " + found.failed() + " of "
                        + found.rules().size() + " rules")
                : Optional.empty();
    }
}
