package io.hotverbs.shell.output;

import static java.util.stream.Collectors.joining;

import io.hotverbs.verbs.internal.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Rows of text whose columns line up. */
final class Table {
    private static final int GAP = 2;

    private final List<List<String>> rows = new ArrayList<>();
    private Set<Integer> rightAligned = Set.of();

    Table alignRight(Integer... columns) {
        rightAligned = Set.of(columns);
        return this;
    }

    Table row(Object... cells) {
        rows.add(Stream.of(cells).map(Object::toString).map(PlainText::of).toList());
        return this;
    }

    @Override
    public String toString() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        return rows.stream().map(row -> line(row, widths)).collect(joining("\n"));
    }

    private String line(List<String> row, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < row.size(); column++) {
            String cell = row.get(column);
            int slack = widths[column] - cell.length();
            int before = rightAligned.contains(column) ? slack : 0;
            line.repeat(' ', before).append(cell).repeat(' ', slack - before + GAP);
        }
        return line.toString().stripTrailing();
    }
}
