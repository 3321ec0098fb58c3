package io.hotverbs.bench;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A line of the table. Its goal is for the ratio, or for the figure itself if there is nothing to compare with. */
record Row(String title, Figure own, @Nullable Figure other, Goal goal) {
    record Goal(double least, double most) {
        static final Goal NONE = new Goal(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

        static Goal atLeast(double least) {
            return new Goal(least, NONE.most);
        }

        static Goal atMost(double most) {
            return new Goal(NONE.least, most);
        }

        String judge(double value) {
            return equals(NONE)
                    ? ""
                    : (Double.isFinite(least) ? "≥ " + least : "≤ " + most)
                            + (value >= least && value <= most ? ", met" : ", **missed**");
        }
    }

    /** The peer goes first, so that it runs next to the figure that it is compared with. */
    Stream<Figure> figures() {
        return other == null ? Stream.of(own) : Stream.of(other, own);
    }

    String toMarkdown(Readings readings) {
        List<Double> judged = other == null ? readings.of(own) : readings.ratios(own, other);
        return Stream.of(
                        title,
                        own.format(Readings.median(readings.of(own))),
                        other == null ? "" : other.name(),
                        other == null ? "" : other.format(Readings.median(readings.of(other))),
                        other == null ? "" : Figure.digits(Readings.median(judged)),
                        Figure.digits(Collections.min(judged)) + " to " + Figure.digits(Collections.max(judged)),
                        goal.judge(Readings.median(judged)))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }
}
