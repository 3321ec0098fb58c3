package io.hotverbs.shell.output;

import io.hotverbs.verbs.admin.QuarantineInfo;
import io.hotverbs.verbs.internal.PlainText;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;

/** What is in quarantine, and what a command has just let out. */
public record QuarantineList(List<QuarantineInfo> quarantined, List<QuarantineInfo> lifted) implements View {
    @Override
    public String toText() {
        Table table = new Table().row("PROVIDER", "SINCE", "REASON");
        quarantined.forEach(entry -> table.row(
                entry.provider(), entry.since().truncatedTo(ChronoUnit.SECONDS).toString(), entry.reason()));
        return lifted.stream()
                        .map(entry -> PlainText.of(entry.provider()) + " may be chosen again\n")
                        .collect(Collectors.joining())
                + (quarantined.isEmpty() ? "Nothing is in quarantine" : table.toString());
    }
}
