package io.hotverbs.core.memory;

import io.hotverbs.verbs.Counter;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** One number for each {@link Counter}. */
public final class Counts {
    public final long[] values = new long[Counter.values().length];

    public void add(long[] more) {
        Arrays.setAll(values, index -> values[index] + more[index]);
    }

    public Map<Counter, Long> snapshot() {
        Map<Counter, Long> snapshot = new EnumMap<>(Counter.class);
        for (Counter counter : Counter.values()) {
            snapshot.put(counter, values[counter.index()]);
        }
        return Collections.unmodifiableMap(snapshot);
    }
}
