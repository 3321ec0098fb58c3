package io.hotverbs.shell.output;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A bar chart of rates, the newest on the right. */
final class Graph {
    static final char MARK = '▲';

    private static final String EIGHTHS = " ▁▂▃▄▅▆▇█";
    private static final int ROWS = 6;
    private static final int LABEL_WIDTH = 10;
    private static final double LEAST_SCALE = 1e-4;

    private Graph() {}

    /** Draws as many of the latest as fit, with a mark under those whose indexes are given. */
    static String draw(List<Double> gbPerS, Set<Integer> marked, int columns) {
        int first = Math.max(0, gbPerS.size() - Math.max(1, columns - LABEL_WIDTH - 3));
        List<Double> shown = gbPerS.subList(first, gbPerS.size());
        double scale = shown.stream().reduce(LEAST_SCALE, Math::max);
        var chart = new StringBuilder();
        for (int row = ROWS - 1; row >= 0; row--) {
            chart.append(label(row == ROWS - 1 ? Units.rate(scale) : "")).append(" │");
            for (double rate : shown) {
                chart.append(EIGHTHS.charAt(Math.clamp(Math.round(8 * (rate / scale * ROWS - row)), 0, 8)));
            }
            chart.append('\n');
        }
        chart.append(label("0")).append(" └");
        IntStream.range(first, gbPerS.size()).forEach(index -> chart.append(marked.contains(index) ? MARK : '─'));
        return chart.toString();
    }

    private static String label(String text) {
        return String.format("%" + LABEL_WIDTH + "s", text);
    }
}
