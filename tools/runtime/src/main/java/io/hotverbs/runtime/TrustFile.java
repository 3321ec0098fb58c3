package io.hotverbs.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The configuration file that names the trusted certificates. The launcher reads it before any bundle can run. */
public final class TrustFile {
    static final String PID = "io.hotverbs.trust";

    private static final String SETTING = "certificates";

    private TrustFile() {}

    /** Returns the setting, unless the folder has no such file or the file sets nothing. */
    public static Optional<String> certificatesIn(Path folder) throws IOException {
        Path file = folder.resolve(PID + ConfigFile.SUFFIX);
        try {
            Map<String, Object> settings =
                    Files.exists(file, LinkOption.NOFOLLOW_LINKS) ? new ConfigFile(file).read() : Map.of();
            if (!settings.isEmpty() && !settings.containsKey(SETTING)) {
                throw new IOException("it sets " + String.join(", ", settings.keySet()) + ", but not " + SETTING);
            }
            return Optional.ofNullable(settings.get(SETTING)).map(Object::toString);
        } catch (IOException unreadable) {
            throw new IOException("cannot use " + file + ": " + unreadable.getMessage(), unreadable);
        }
    }
}
