package io.hotverbs.depot;

import java.util.Collection;
import java.util.List;

/** The jars that can be used, and for each thing that cannot, its place and why. */
record Stock(List<Listing> jars, List<String> problems) {
    static final Stock EMPTY = new Stock(List.of(), List.of());

    static Stock problem(Object place, String why) {
        return new Stock(List.of(), List.of(place + ": " + why));
    }

    static Stock sum(Collection<Stock> stocks) {
        return new Stock(
                stocks.stream().flatMap(stock -> stock.jars.stream()).toList(),
                stocks.stream().flatMap(stock -> stock.problems.stream()).toList());
    }
}
