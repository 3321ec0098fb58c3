package io.hotverbs.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Each figure's value in each round. */
final class Readings {
    private final Map<Figure, List<Double>> values = new HashMap<>();

    void add(Figure figure, double value) {
        values.computeIfAbsent(figure, _ -> new ArrayList<>()).add(value);
    }

    List<Double> of(Figure figure) {
        return requireNonNull(values.get(figure));
    }

    /** The machine's speed drifts, so each value is divided by that of its own round. */
    List<Double> ratios(Figure figure, Figure base) {
        return IntStream.range(0, of(figure).size())
                .mapToObj(round -> of(figure).get(round) / of(base).get(round))
                .toList();
    }

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
