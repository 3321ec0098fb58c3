package io.hotverbs.core.history;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Names with values, which are kept in a file. It is thread-safe. */
public final class StoredProperties {
    private final Path file;
    private final Properties properties = new Properties();

    public StoredProperties(Path file) throws IOException {
        this.file = file;
        if (Files.exists(file)) {
            // It may have been edited by hand.
            properties.load(new StringReader(
                    new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\ufeff", "")));
            properties.replaceAll((_, value) -> value.toString().strip());
        }
    }

    public @Nullable String get(String name) {
        return properties.getProperty(name);
    }

    Set<String> names() {
        return properties.stringPropertyNames();
    }

    /** Null removes the name. Nothing changes unless it could be stored. */
    public synchronized void set(String name, @Nullable String value) {
        var changed = (Properties) properties.clone();
        changed.compute(name, (_, _) -> value);
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            try (var out = new FileOutputStream(draft.toFile())) {
                changed.store(out, null);
                out.getFD().sync();
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new VerbsException(Errno.EIO, "cannot store " + file + ": " + failure, failure);
        }
        properties.compute(name, (_, _) -> value);
    }

    /** As {@link #set}, for a change that must hold in this run even if it cannot be stored. */
    public synchronized void setRegardless(String name, @Nullable String value) {
        try {
            set(name, value);
        } catch (VerbsException failure) {
            LoggerFactory.getLogger(StoredProperties.class)
                    .error("A change will not outlast this run: {}", failure.reason());
            properties.compute(name, (_, _) -> value);
        }
    }
}
