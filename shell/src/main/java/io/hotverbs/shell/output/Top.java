package io.hotverbs.shell.output;

import static java.util.Objects.requireNonNullElse;

import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.internal.PlainText;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The devices' recent throughput, and a graph of the busiest. */
public record Top(List<Series> devices, int columns) implements View {
    private static final int SWAPS_LISTED = 3;

    public record Sample(Instant time, double sentGbPerS, double receivedGbPerS) {
        double total() {
            return sentGbPerS + receivedGbPerS;
        }
    }

    public record Series(String device, String provider, List<Sample> samples, List<SwapRecord> swaps) {
        public static Series of(DeviceInfo device, List<Sample> samples, List<SwapRecord> swaps) {
            return new Series(device.name(), SwapText.providerOf(device), samples, swaps);
        }
    }

    @Override
    public String toText() {
        return toText(Integer.MAX_VALUE);
    }

    /** Where the table does not fit, there is only the graph. */
    String toText(int lines) {
        Table table = new Table()
                .row("DEVICE", "SENDING", "RECEIVING", "SWAPS", "PROVIDER")
                .alignRight(1, 2, 3);
        for (Series series : devices) {
            Sample last = series.samples().isEmpty()
                    ? new Sample(Instant.EPOCH, 0, 0)
                    : series.samples().getLast();
            table.row(
                    series.device(),
                    Units.rate(last.sentGbPerS()),
                    Units.rate(last.receivedGbPerS()),
                    Units.count(series.swaps().size()),
                    series.provider());
        }
        // Two ends carry the same, so the one that was swapped goes first.
        String graph = devices.stream()
                .max(Comparator.comparing((Series series) -> volumeOf(series) > 0)
                        .thenComparingInt(series -> series.swaps().size())
                        .thenComparingDouble(Top::volumeOf))
                .map(this::graph)
                .orElse("");
        String both = table + "\n\n" + graph;
        return both.lines().count() <= lines ? both : graph;
    }

    private static double volumeOf(Series series) {
        return series.samples().stream().mapToDouble(Sample::total).sum();
    }

    private String graph(Series series) {
        List<Sample> samples = series.samples();
        Set<Integer> marked = series.swaps().stream()
                .map(swap -> (int) samples.stream()
                        .filter(sample -> sample.time().isBefore(swap.time()))
                        .count())
                .collect(Collectors.toSet());
        return PlainText.of(series.device()) + ", sent and received, two columns a second\n"
                + Graph.draw(samples.stream().map(Sample::total).toList(), marked, columns)
                + series.swaps().stream()
                        .skip(Math.max(0, series.swaps().size() - SWAPS_LISTED))
                        .map(swap -> "\n"
                                + PlainText.of(Graph.MARK + " " + requireNonNullElse(swap.from(), "no provider")
                                        + " -> " + swap.to() + ", paused " + Units.time(swap.pause())))
                        .collect(Collectors.joining());
    }
}
