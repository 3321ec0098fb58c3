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

    /** Returns the setting, unless the folder has no such file. */
    public static Optional<String> certificatesIn(Path folder) throws IOException {
        Path file = folder.resolve(PID + ConfigFile.SUFFIX);
        try {
            return Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                    ? Optional.of(String.valueOf(read(new ConfigFile(file)).get(SETTING)))
                    : Optional.empty();
        } catch (IOException unreadable) {
            throw new IOException("cannot use " + file + ": " + unreadable.getMessage(), unreadable);
        }
    }

    /** An empty file may have been cut short, and must not switch the checks off. */
    static Map<String, Object> read(ConfigFile file) throws IOException {
        Map<String, Object> settings = file.read();
        if (!settings.containsKey(SETTING)) {
            throw new IOException("it does not set " + SETTING
                    + (settings.isEmpty() ? "" : ", but " + String.join(", ", settings.keySet())));
        }
        return settings;
    }
}
