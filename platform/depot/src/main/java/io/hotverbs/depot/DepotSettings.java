package io.hotverbs.depot;

import io.hotverbs.verbs.internal.SettingsReader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

record DepotSettings(Optional<Path> folder, Optional<String> index, Duration indexInterval) {
    static final String PID = "io.hotverbs.depot";

    private static final long INTERVAL_S = 60;

    @ObjectClassDefinition(pid = PID, name = "Hotverbs depot")
    @interface Metatype {
        @AttributeDefinition(
                required = false,
                description =
                        "The folder to watch for provider jars. The default is the framework property hotverbs.providers.")
        String providers();

        @AttributeDefinition(
                required = false,
                description =
                        "The file or URL of a repository's index. The default is the framework property hotverbs.repository.")
        String repository();

        @AttributeDefinition(min = "1", description = "How often the index is read again.")
        long repository_interval_s() default INTERVAL_S;
    }

    static DepotSettings parse(Map<String, Object> properties, Function<String, @Nullable String> frameworkProperties) {
        var reader = new SettingsReader(properties);
        Function<String, Optional<String>> place =
                key -> reader.optional(key, "a path", text -> text.indexOf(0) < 0 ? text : null)
                        .filter(text -> !text.isEmpty())
                        .or(() -> Optional.ofNullable(frameworkProperties.apply("hotverbs." + key))
                                .map(String::strip));
        var settings = new DepotSettings(
                place.apply("providers").map(folder -> Path.of(folder).toAbsolutePath()),
                place.apply("repository"),
                reader.time("repository.interval.s", ChronoUnit.SECONDS, 1, INTERVAL_S));
        reader.refuseTheRest();
        return settings;
    }
}
