package io.hotverbs.core;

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
import org.jspecify.annotations.Nullable;

/** Which candidate each pinned device must have, by the device's name. It is thread-safe, and kept in a file. */
final class Pins {
    private final Path file;
    private final Properties pins = new Properties();

    Pins(Path file) throws IOException {
        this.file = file;
        if (Files.exists(file)) {
            // It may have been edited by hand.
            pins.load(new StringReader(
                    new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\ufeff", "")));
            pins.replaceAll((_, pin) -> pin.toString().strip());
        }
    }

    @Nullable
    String of(String device) {
        return pins.getProperty(device);
    }

    /** Null removes the pin. Nothing changes unless it could be stored. */
    synchronized void set(String device, @Nullable String candidate) {
        var changed = (Properties) pins.clone();
        changed.compute(device, (_, _) -> candidate);
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            try (var out = new FileOutputStream(draft.toFile())) {
                changed.store(out, null);
                out.getFD().sync();
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new VerbsException(Errno.EIO, "cannot store the pins in " + file + ": " + failure, failure);
        }
        pins.compute(device, (_, _) -> candidate);
    }
}
