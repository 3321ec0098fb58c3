package io.hotverbs.depot;

import aQute.bnd.osgi.repository.XMLResourceParser;
import aQute.bnd.osgi.resource.ResourceUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.resource.Resource;

/** An OSGi repository index, plain or gzipped. While it cannot be read, the jars that it had last are still offered. */
final class Index implements Source {
    private final String given;
    private List<Listing> jars = List.of();

    Index(String given) {
        this.given = given;
    }

    @Override
    public Stock read() {
        try {
            URI place = given.matches("(?i)[a-z][a-z0-9+.-]+:/.*")
                    ? URI.create(given)
                    : Path.of(given).toAbsolutePath().toUri();
            jars = parse(place).stream()
                    .filter(resource -> ResourceUtils.hasType(resource, "osgi.bundle", "osgi.fragment"))
                    .map(resource -> listingOf(resource, place))
                    .flatMap(Optional::stream)
                    .toList();
            return new Stock(jars, List.of());
        } catch (Exception failure) {
            return new Stock(
                    jars, Stock.problem(given, Content.explain(failure)).problems());
        }
    }

    private static List<Resource> parse(URI place) throws Exception {
        try (var parser =
                new XMLResourceParser(new ByteArrayInputStream(Content.of(place)), Content.describe(place), place)) {
            List<Resource> resources = parser.parse();
            if (!parser.isOk()) {
                throw new IOException("it is no repository index: " + String.join("; ", parser.getErrors()));
            }
            return resources;
        }
    }

    private static Optional<Listing> listingOf(Resource resource, URI index) {
        return Optional.ofNullable(ResourceUtils.getContentCapability(resource)).map(content -> {
            Object checksum = content.getAttributes().get("osgi.content");
            return new Listing(
                    resource,
                    index.resolve(content.url()),
                    checksum == null || checksum.toString().isBlank() ? null : checksum.toString());
        });
    }
}
