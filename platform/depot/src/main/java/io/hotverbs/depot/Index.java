package io.hotverbs.depot;

import aQute.bnd.osgi.repository.XMLResourceParser;
import aQute.bnd.osgi.resource.ResourceUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.osgi.resource.Resource;

/** An OSGi repository index, plain or gzipped. While it cannot be read, the jars that it had last are still offered. */
final class Index implements Source {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final String CONTENT = "osgi.content";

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
            Map<Boolean, List<Resource>> placed = parse(place).stream()
                    .filter(resource -> ResourceUtils.hasType(resource, "osgi.bundle", "osgi.fragment"))
                    .collect(Collectors.partitioningBy(Index::hasPlace));
            jars = placed.getOrDefault(true, List.of()).stream()
                    .map(resource -> listingOf(resource, place))
                    .toList();
            return new Stock(
                    jars,
                    placed.getOrDefault(false, List.of()).stream()
                            .map(resource -> given + ": it gives no url for " + ResourceUtils.getIdentity(resource))
                            .toList());
        } catch (IOException | RuntimeException failure) {
            return new Stock(
                    jars, Stock.problem(given, Content.explain(failure)).problems());
        }
    }

    private static List<Resource> parse(URI place) throws IOException {
        byte[] bytes = Content.of(place, PATIENCE);
        String complaint;
        try (var parser = new XMLResourceParser(new ByteArrayInputStream(bytes), Content.describe(place), place)) {
            List<Resource> resources = parser.parse();
            if (parser.isOk()) {
                return resources;
            }
            complaint = String.join("; ", parser.getErrors());
        } catch (Exception unreadable) {
            complaint = Objects.requireNonNullElse(unreadable.getMessage(), "it ends too early");
        }
        throw new IOException("it is no repository index: " + complaint.replaceAll("\\s+", " "));
    }

    private static boolean hasPlace(Resource resource) {
        return resource.getCapabilities(CONTENT).stream()
                .limit(1)
                .anyMatch(content -> content.getAttributes().containsKey("url"));
    }

    private static Listing listingOf(Resource resource, URI index) {
        var content = ResourceUtils.getContentCapability(resource);
        Object checksum = content.getAttributes().get(CONTENT);
        return new Listing(
                resource,
                index.resolve(content.url()),
                checksum == null || checksum.toString().isBlank() ? null : checksum.toString());
    }
}
