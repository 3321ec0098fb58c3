package io.hotverbs.core.trust;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.SettingsReader;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Says where the trusted certificates are. */
final class TrustSettings {
    static final String PID = "io.hotverbs.trust";
    static final String PROPERTY = "hotverbs.trust";

    /** The launcher sets this in place of the settings of a file that it cannot read. */
    private static final String FAULT = "felix.hotverbs.fault";

    @ObjectClassDefinition(pid = PID, name = "Hotverbs trust")
    @interface Metatype {
        @AttributeDefinition(
                required = false,
                description =
                        "A file or folder with the certificates of those whose jars may run. The default is the framework property hotverbs.trust.")
        String certificates();
    }

    private TrustSettings() {}

    /** An empty value is refused, since it is more likely a variable that was not set than a wish to trust everyone. */
    static Optional<Path> certificates(Map<String, Object> settings, @Nullable String frameworkProperty) {
        if (settings.get(FAULT) instanceof String fault) {
            throw new VerbsException(Errno.EINVAL, fault);
        }
        var reader = new SettingsReader(settings);
        Optional<String> given = reader.optional("certificates", "a path", text -> text);
        reader.refuseTheRest();
        return given.or(() -> Optional.ofNullable(frameworkProperty)).map(text -> {
            if (text.isBlank()) {
                throw new VerbsException(Errno.EINVAL, "the path of the certificates is empty");
            }
            return Path.of(text.strip()).toAbsolutePath();
        });
    }
}
