package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.QuarantineList;
import io.hotverbs.verbs.admin.QuarantineInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verbs:quarantine",
        description = "Lists the versions that have failed or were rolled back from, which no device gets unasked.",
        footer = "  verbs:quarantine --lift hip08:2.0.1")
final class QuarantineCommand extends VerbsCommand {
    @Option(
            names = "--lift",
            paramLabel = "PROVIDER",
            description = "Lets NAME:VERSION, or every version of NAME, be chosen again.")
    @Nullable
    String lift;

    @Override
    QuarantineList run(Services services) {
        List<QuarantineInfo> lifted =
                lift == null ? List.of() : services.devices().liftQuarantine(lift);
        return new QuarantineList(services.devices().quarantine(), lifted);
    }
}
