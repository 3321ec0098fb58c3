package io.hotverbs.shell.output;

import io.hotverbs.conformance.Outcome;
import io.hotverbs.conformance.Report;
import io.hotverbs.conformance.Result;
import java.util.List;

/** What {@code verbs:conformance} found: how many rules ended in each way, and each rule's result. */
public record Conformance(
        String device,
        int passed,
        int failed,
        int skipped,
        int unbreakable,
        int notRun,
        long swaps,
        List<Result> rules) {
    public static Conformance of(String device, Report report, long swaps) {
        return new Conformance(
                device,
                report.with(Outcome.PASSED).size(),
                report.with(Outcome.FAILED).size(),
                report.with(Outcome.SKIPPED).size(),
                report.with(Outcome.UNBREAKABLE).size(),
                report.with(Outcome.NOT_RUN).size(),
                swaps,
                report.results());
    }
}
