package io.hotverbs.itest.simulation;

import java.util.ArrayList;
import java.util.List;

/** A range of a machine's {@link Memory}. */
record Span(int offset, int length) {
    int end() {
        return offset + length;
    }

    /** Returns the spans that hold bytes {@code from} up to {@code to} of a scatter/gather list. */
    static List<Span> slice(List<Span> spans, int from, int to) {
        List<Span> slice = new ArrayList<>();
        int position = 0;
        for (Span span : spans) {
            int first = Math.max(from - position, 0);
            int last = Math.min(to - position, span.length);
            if (first < last) {
                slice.add(new Span(span.offset + first, last - first));
            }
            position += span.length;
        }
        return slice;
    }

    static int total(List<Span> spans) {
        int total = 0;
        for (Span span : spans) {
            total += span.length;
        }
        return total;
    }
}
