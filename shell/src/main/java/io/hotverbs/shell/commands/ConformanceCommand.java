package io.hotverbs.shell.commands;

import io.hotverbs.conformance.Check;
import io.hotverbs.conformance.ConformanceKit;
import io.hotverbs.conformance.Report;
import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.output.Conformance;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verbs:conformance",
        description = "Checks a device against the rules of verbs.",
        footer = "  verbs:conformance sim0 --swaps")
final class ConformanceCommand extends DeviceCommand {
    @Option(names = "--swaps", description = "Swap the device to its own provider between every two calls.")
    boolean swaps;

    @Option(names = "--rules", paramLabel = "N", split = ",", description = "Check only the rules with these numbers.")
    Set<Integer> rules = new HashSet<>();

    @Option(
            names = "--operator",
            paramLabel = "PROGRAM",
            description =
                    "For a real card: what plugs a spare. It is run with plug, and prints the spare's name; then with up, down or unplug, and that name.")
    @Nullable
    String program;

    @Override
    Conformance run(Services services) {
        try (DeviceLease lease = DeviceLease.of(services.bundle(), device)) {
            KitOperator operator = new KitOperator(services, device);
            ConformanceKit kit = ConformanceKit.on(lease.device());
            if (program != null) {
                kit = kit.withOperator(new ProgramOperator(services, locate(Path.of(program)), operator));
            } else if (!services.isReal(device)) {
                kit = kit.withOperator(operator);
            }
            List<Check> checks = (swaps ? kit.withSwaps(() -> operator.swap(device)) : kit)
                    .checks()
                    .filter(check -> rules.isEmpty() || rules.contains(check.rule()))
                    .toList();
            if (checks.size() < rules.size()) {
                throw CommandException.usage(
                        "--rules must be from 1 to " + kit.checks().count() + ", not " + rules);
            }
            Report report = new Report(checks.stream().map(Check::run).toList());
            Conformance found = Conformance.of(device, report, operator.swaps());
            if (found.failed() > 0) {
                fault = device + " broke " + found.failed() + " of " + checks.size() + " rules";
            }
            return found;
        }
    }
}
