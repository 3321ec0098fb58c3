package io.hotverbs.shell.output;

import io.hotverbs.verbs.Counter;
import java.util.LinkedHashMap;
import java.util.Map;

/** What {@code verbs:counters} found. */
public record Counters(Map<Counter, Long> counts) {
    /** Returns the counts under their names in lower case, always in the same order. */
    Map<String, Long> byName() {
        Map<String, Long> named = new LinkedHashMap<>();
        counts.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(count -> named.put(Units.word(count.getKey()), count.getValue()));
        return named;
    }

    long of(Counter counter) {
        return counts.getOrDefault(counter, 0L);
    }
}
