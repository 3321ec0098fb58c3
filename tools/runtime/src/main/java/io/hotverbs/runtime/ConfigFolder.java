package io.hotverbs.runtime;

import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps Configuration Admin as the files in a folder say. A file that cannot be read changes nothing, except the trust file. */
@Component(service = ConfigFolder.class, immediate = true)
public final class ConfigFolder {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigFolder.class);

    /** The property that marks a configuration as a file's. */
    private static final String SOURCE = "felix.hotverbs.file";

    /** The property that says why a file could not be read. */
    private static final String FAULT = "felix.hotverbs.fault";

    private static final String ANY_BUNDLE = "?";
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

    private final ConfigurationAdmin configurations;
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("hotverbs-config").daemon().factory());

    /** Each file's time and size, at the last look and when it was last read. */
    private Map<Path, String> seen = Map.of();

    private Map<Path, String> applied = Map.of();

    @Activate
    public ConfigFolder(BundleContext context, @Reference ConfigurationAdmin configurations) {
        this.configurations = configurations;
        String named = context.getProperty(Launch.CONFIG);
        if (named != null) {
            Path folder = Path.of(named);
            look(folder, true);
            var _ = watcher.scheduleWithFixedDelay(
                    () -> look(folder, false),
                    BETWEEN_LOOKS.toMillis(),
                    BETWEEN_LOOKS.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
    }

    @Deactivate
    void deactivate() {
        watcher.shutdown();
    }

    /** A change counts once it has held for two looks, since an editor may empty or remove a file while it saves. */
    private void look(Path folder, boolean isFirst) {
        try {
            Map<Path, String> now = stamps(folder);
            if (isFirst || (now.equals(seen) && !now.equals(applied))) {
                dropAllBut(now.keySet());
                now.forEach((file, stamp) -> {
                    if (!stamp.equals(applied.get(file))) {
                        apply(new ConfigFile(file));
                    }
                });
                applied = now;
            }
            seen = now;
        } catch (IOException | UncheckedIOException | InvalidSyntaxException failure) {
            LOG.atLevel(isFirst ? org.slf4j.event.Level.ERROR : org.slf4j.event.Level.DEBUG)
                    .log("Cannot read the configuration in {}: {}", PlainText.of(folder), PlainText.of(failure));
        }
    }

    private static Map<Path, String> stamps(Path folder) throws IOException {
        Map<Path, String> stamps = new TreeMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[!.]*.[cC][fF][gG]")) {
            for (Path file : files) {
                // These do not throw, so a link that leads nowhere is reported like any file that cannot be read.
                stamps.put(
                        file, file.toFile().lastModified() + " " + file.toFile().length());
            }
        }
        return stamps;
    }

    private void apply(ConfigFile file) {
        try {
            Map<String, Object> settings = read(file);
            settings.put(SOURCE, String.valueOf(file.path().getFileName()));
            List<String> identity = file.pidAndName();
            Configuration configuration = identity.size() == 1
                    ? configurations.getConfiguration(identity.getFirst(), ANY_BUNDLE)
                    : configurations.getFactoryConfiguration(identity.getFirst(), identity.getLast(), ANY_BUNDLE);
            configuration.updateIfDifferent(FrameworkUtil.asDictionary(settings));
        } catch (IOException | IllegalArgumentException failure) {
            LOG.error("{}", PlainText.of(file.path() + " was not applied: " + Reasons.of(failure)));
        }
    }

    /** The core is told of a trust file that cannot be read, so that it refuses all jars and not none. */
    private static Map<String, Object> read(ConfigFile file) throws IOException {
        if (!file.pidAndName().equals(List.of(TrustFile.PID))) {
            return file.read();
        }
        try {
            return TrustFile.read(file);
        } catch (IOException unreadable) {
            return new HashMap<>(Map.of(FAULT, PlainText.of(file.path() + ": " + Reasons.of(unreadable))));
        }
    }

    private void dropAllBut(Set<Path> files) throws IOException, InvalidSyntaxException {
        Set<String> names =
                files.stream().map(file -> String.valueOf(file.getFileName())).collect(Collectors.toSet());
        for (Configuration configuration : Objects.requireNonNullElse(
                configurations.listConfigurations("(" + SOURCE + "=*)"), new Configuration[0])) {
            if (!names.contains(String.valueOf(configuration.getProperties().get(SOURCE)))) {
                configuration.delete();
            }
        }
    }
}
