package io.hotverbs.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tools/bench/run",
        description =
                "Runs Hotverbs, its peers and the machine's limits in turn, and prints the median of each figure and of each ratio.")
public final class Bench implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "PATTERN",
            description = "Only the rows whose titles match this regular expression.")
    Pattern only = Pattern.compile("");

    @Option(names = "--rounds", paramLabel = "N", description = "How often to run each (default: ${DEFAULT-VALUE}).")
    int rounds = 5;

    @Option(names = "--plot", paramLabel = "FILE", description = "Only draw the throughput across a swap, as SVG.")
    @Nullable
    Path plot;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setExecutionExceptionHandler((failure, _, _) -> {
                    System.err.println("bench: " + failure.getMessage());
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (plot != null) {
            if (!Files.isDirectory(plot.toAbsolutePath().resolveSibling("."))) {
                throw new IllegalArgumentException("the folder for " + plot + " does not exist");
            }
            Files.writeString(
                    plot, Plot.of(Programs.hotverbs("verbs:pause --swaps 3").getAsJsonObject("last_swap")));
            return 0;
        }
        List<Row> rows = Rows.all().stream()
                .filter(row -> only.matcher(row.title()).find())
                .toList();
        if (rows.isEmpty() || rounds < 1) {
            throw new IllegalArgumentException(
                    "there is nothing to run: --rounds must be positive, and PATTERN match one of "
                            + Rows.all().stream().map(Row::title).distinct().toList());
        }
        Programs.requirePeers();
        var readings = new Readings();
        for (int round = 1; round <= rounds; round++) {
            for (Figure figure : rows.stream().flatMap(Row::figures).distinct().toList()) {
                double value = figure.measure().getAsDouble();
                System.err.println("round " + round + ": " + figure.name() + " " + figure.format(value));
                readings.add(figure, value);
            }
        }
        System.out.println(
                "| Test | Hotverbs | Compared with | Its figure | Ratio | Range | Goal |\n|---|---|---|---|---|---|---|");
        rows.forEach(row -> System.out.println(row.toMarkdown(readings)));
        return 0;
    }
}
