package io.hotverbs.shell.output;

import io.hotverbs.traffic.PauseResult;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.MatchReport;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.internal.PlainText;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Swaps and their reasons, for people. */
final class SwapText {
    private SwapText() {}

    static String of(SwapReport swap) {
        String move =
                swap.device() + ": " + Objects.requireNonNullElse(swap.from(), "no provider") + " -> " + swap.to();
        return PlainText.of(
                swap.dryRun()
                        ? move + " would carry over " + swap.queuePairs() + " queue pairs; nothing was changed"
                        : move + ", paused " + Units.time(swap.pause()) + ", queue pairs carried over: "
                                + swap.queuePairs());
    }

    static String of(MatchReport match) {
        String card = match.device() + " has PCI id " + match.pciId() + ", firmware " + match.firmware()
                + (match.flags().isEmpty() ? "" : ", flags " + String.join(" ", match.flags()))
                + (match.format() == null ? "" : ", state in " + match.format());
        Table table = new Table();
        for (MatchReport.Verdict verdict : match.verdicts()) {
            table.row(verdict.provider(), verdict.won() ? "won" : "lost", verdict.reason())
                    .row("", "needs", verdict.needs())
                    .row("", "is", verdict.origin() + (verdict.current() ? ", in use" : ""));
        }
        return withProblems(PlainText.of(card) + "\n" + table, match.problems());
    }

    static String of(List<SwapRecord> swaps) {
        Table table = new Table().row("TIME", "DEVICE", "CAUSE", "FROM", "TO", "OUTCOME");
        for (SwapRecord swap : swaps) {
            table.row(
                    swap.time().truncatedTo(ChronoUnit.SECONDS).toString(),
                    swap.device(),
                    Units.word(swap.cause()).replace('_', ' '),
                    Objects.requireNonNullElse(swap.from(), "-"),
                    swap.to(),
                    swap.failure() == null ? "paused " + Units.time(swap.pause()) : "FAILED: " + swap.failure());
        }
        return table.toString();
    }

    static String of(Rescan rescan) {
        return withProblems(rescan.swaps().isEmpty() ? "No device had to move" : of(rescan.swaps()), rescan.problems());
    }

    private static String withProblems(String text, List<String> problems) {
        return text
                + problems.stream()
                        .map(problem -> "\nNot usable: " + PlainText.of(problem))
                        .collect(Collectors.joining());
    }

    static String of(PauseResult pause) {
        String load = Units.count(pause.queuePairs()) + " busy queue pairs";
        String recovery = Units.decimal(100 * pause.recovery(), 0) + "% of that a second after";
        return new Table()
                .row("Swaps", pause.swaps() + " of " + pause.model() + ", under " + load)
                .row("Pause", spread(pause.pauseUsP50(), pause.pauseUsMax()))
                .row("Longest gap", spread(pause.gapUsP50(), pause.gapUsMax()) + ", between completions")
                .row("Work lost", spread(1e3 * pause.lostMsP50(), 1e3 * pause.lostMsMax()) + ", at the usual rate")
                .row("Throughput", Units.decimal(pause.mmsgPerS(), 3) + " M/s before a swap, and " + recovery)
                .toString();
    }

    private static String spread(double medianUs, double longestUs) {
        return "median " + Units.time(medianUs) + ", longest " + Units.time(longestUs);
    }

    static String providerOf(DeviceInfo device) {
        return device.provider() == null
                ? "-"
                : device.provider() + ":" + device.providerVersion()
                        + (device.extension() == null ? "" : "+" + device.extension());
    }
}
