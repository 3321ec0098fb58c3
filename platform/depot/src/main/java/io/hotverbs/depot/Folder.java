package io.hotverbs.depot;

import aQute.bnd.osgi.resource.ResourceBuilder;
import io.hotverbs.core.jars.Checksums;
import io.hotverbs.core.jars.JarCheck;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** A folder of jars. It is polled, which works on network file systems too, and a file is read only when it has changed. */
final class Folder implements Source {

    private record Seen(String state, JarCheck check, Stock stock) {}

    private final Path folder;
    private final Map<Path, Seen> seen = new TreeMap<>();

    Folder(Path folder) {
        this.folder = folder;
    }

    @Override
    public Stock read(JarCheck check) {
        try {
            Ownership.requireSafe(folder, check);
            List<Path> jars = jars();
            seen.keySet().retainAll(Set.copyOf(jars));
            for (Path jar : jars) {
                String state =
                        stateOf(jar) + stateOf(Checksums.fileOf(jar)) + Files.isSymbolicLink(Checksums.fileOf(jar));
                seen.compute(
                        jar,
                        (_, last) -> last != null
                                        && last.state().equals(state)
                                        && last.check().equals(check)
                                ? last
                                : new Seen(state, check, read(jar, check)));
            }
            return Stock.sum(seen.values().stream().map(Seen::stock).toList());
        } catch (IOException | RuntimeException failure) {
            return Stock.problem(folder, Content.explain(failure));
        }
    }

    /** Copying tools give their unfinished files names that start with a dot. */
    private List<Path> jars() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> String.valueOf(file.getFileName()).matches("(?is)[^.].*\\.jar"))
                    .toList();
        }
    }

    private static String stateOf(Path file) {
        try {
            return new TreeMap<>(Files.readAttributes(file, "unix:size,ino,ctime,lastModifiedTime")).toString();
        } catch (IOException missing) {
            return "";
        }
    }

    private static Stock read(Path jar, JarCheck check) {
        try {
            byte[] bytes = Content.of(jar.toUri(), check);
            check.require(bytes);
            var resource = new ResourceBuilder();
            if (!resource.addManifest(manifestOf(jar))) {
                return Stock.problem(jar, "it is not a bundle: its manifest has no Bundle-SymbolicName");
            }
            if (Files.exists(Checksums.fileOf(jar))) {
                Ownership.requireSafe(Checksums.fileOf(jar), check);
            }
            Checksums.requireAsListed(jar, bytes);
            return new Stock(List.of(new Listing(resource.build(), jar.toUri(), Checksums.of(bytes))), List.of());
        } catch (ZipException cutShort) {
            return Stock.problem(jar, "it is truncated, still being copied, or no jar: " + Reasons.of(cutShort));
        } catch (IOException | RuntimeException failure) {
            return Stock.problem(jar, Content.explain(failure));
        }
    }

    private static Manifest manifestOf(Path jar) throws IOException {
        try (var file = new JarFile(jar.toFile())) {
            return Objects.requireNonNullElseGet(file.getManifest(), Manifest::new);
        }
    }
}
