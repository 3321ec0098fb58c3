package io.hotverbs.shell.commands;

import io.hotverbs.shell.arguments.DryRunOption;
import io.hotverbs.verbs.admin.SwapReport;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:swap",
        description = "Moves a device to another provider, under whatever traffic it carries.",
        footer = "  verbs:swap sim0 sim:0.2.0")
final class SwapCommand extends DeviceCommand {
    @Parameters(
            index = "1",
            paramLabel = "PROVIDER",
            description = "NAME, NAME:VERSION, or the path of a jar to install.")
    String provider = "";

    @Mixin
    DryRunOption dryRun = new DryRunOption();

    @Option(
            names = "--wait",
            description = "Wait until the provider has passed its probation, and fail if it does not.")
    boolean waits;

    @Override
    SwapReport run(Services services) {
        boolean isPath =
                provider.contains("/") || provider.toLowerCase(Locale.ROOT).endsWith(".jar");
        SwapReport report = isPath
                ? services.devices().swap(device, locate(Path.of(provider)), dryRun.mode())
                : services.devices().swap(device, provider, dryRun.mode());
        if (waits && !report.dryRun()) {
            services.devices()
                    .probation(device)
                    .ifPresent(left -> screen().say(report.to() + " is on probation for "
                            + Math.ceilDiv(left.toMillis(), 1000) + " s"));
            services.devices().awaitProbation(device);
        }
        return report;
    }
}
