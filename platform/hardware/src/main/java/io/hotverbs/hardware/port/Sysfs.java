package io.hotverbs.hardware.port;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A folder of Linux's sysfs, in which files come and go. */
public record Sysfs(Path path) {
    public Sysfs folder(String name) {
        return new Sysfs(path.resolve(name));
    }

    public String name() {
        return String.valueOf(path.getFileName());
    }

    /** Returns a file's text, or none if it cannot be read. */
    public String read(String file) {
        try {
            return Files.readString(path.resolve(file), StandardCharsets.ISO_8859_1)
                    .strip();
        } catch (IOException gone) {
            return "";
        }
    }

    /** Returns the name that a symbolic link leads to, if there is one. */
    public Optional<String> target(String link) {
        try {
            return Optional.of(
                    String.valueOf(Files.readSymbolicLink(path.resolve(link)).getFileName()));
        } catch (IOException none) {
            return Optional.empty();
        }
    }

    /** Returns what is in it, by name. */
    public List<Sysfs> children() {
        try (Stream<Path> entries = Files.list(path)) {
            return entries.sorted().map(Sysfs::new).toList();
        } catch (IOException | UncheckedIOException gone) {
            return List.of();
        }
    }
}
