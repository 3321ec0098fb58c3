package io.hotverbs.core.device;

import io.hotverbs.verbs.Counter;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** One number for each {@link Counter}. */
final class Counts {
    final long[] values = new long[Counter.values().length];

    void add(long[] more) {
        Arrays.setAll(values, index -> values[index] + more[index]);
    }

    Map<Counter, Long> snapshot() {
        Map<Counter, Long> snapshot = new EnumMap<>(Counter.class);
        for (Counter counter : Counter.values()) {
            snapshot.put(counter, values[counter.index()]);
        }
        return Collections.unmodifiableMap(snapshot);
    }
}
