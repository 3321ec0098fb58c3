package io.hotverbs.conformance;

import java.util.List;

/**
 * What a run of the kit found.
 *
 * @param results one for each rule, by number
 */
public record Report(List<Result> results) {
    /** Keeps an immutable copy of the results. */
    public Report {
        results = List.copyOf(results);
    }

    /** Returns the results that ended with {@code outcome}. */
    public List<Result> with(Outcome outcome) {
        return results.stream().filter(result -> result.outcome() == outcome).toList();
    }
}
