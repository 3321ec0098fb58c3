package io.hotverbs.depot;

import io.hotverbs.core.jars.JarCheck;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** An OSGi repository index, plain or gzipped. While it cannot be read, the jars that it had last are still offered. */
final class Index implements Source {
    private final String given;
    private List<Listing> jars = List.of();

    Index(String given) {
        this.given = given;
    }

    @Override
    public Stock read(JarCheck check) {
        try {
            URI place = given.matches("(?i)[a-z][a-z0-9+.-]+:/.*")
                    ? URI.create(given)
                    : Path.of(given).toAbsolutePath().toUri();
            var walk = new IndexWalk(check);
            walk.read(place, Integer.MAX_VALUE);
            jars = walk.jars.stream().distinct().toList();
            return new Stock(jars, walk.problems);
        } catch (IOException | RuntimeException failure) {
            return new Stock(
                    jars, Stock.problem(given, Content.explain(failure)).problems());
        }
    }
}
