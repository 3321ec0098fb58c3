package io.hotverbs.core.trust;

import io.hotverbs.core.jars.ProviderJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleRevision;

/**
 * The bundles that need no signature. They are listed by id and time of installation, which the framework assigns. So
 * neither a bundle's location nor an update of a listed bundle gets a jar onto the list.
 */
final class Installation {
    /** The framework property with which the launcher and {@code embedded} name the file that has their list. */
    private static final String PROPERTY = "hotverbs.installation";

    private final Set<BundleRevision> revisions =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** Is false in somebody else's framework, whose other bundles are not ours to judge. */
    final boolean ownsFramework;

    Installation(BundleContext core) throws IOException {
        String given = core.getProperty(PROPERTY);
        ownsFramework = given != null;
        Set<String> listed = Set.copyOf(Files.readAllLines(given == null ? listAtFirstStart(core) : Path.of(given)));
        Stream.of(core.getBundles())
                .filter(bundle -> listed.contains(stampOf(bundle)))
                .forEach(bundle -> revisions.add(bundle.adapt(BundleRevision.class)));
    }

    /** It is kept, or a restart would add every bundle that has come since. */
    private static Path listAtFirstStart(BundleContext core) throws IOException {
        Path file = core.getDataFile("installation").toPath();
        if (!Files.exists(file) || !Files.readAllLines(file).contains(stampOf(core.getBundle()))) {
            List<String> present = Stream.of(core.getBundles())
                    .filter(bundle -> !bundle.getLocation().startsWith(ProviderJar.LOCATION))
                    .map(Installation::stampOf)
                    .toList();
            Files.move(
                    Files.write(file.resolveSibling("installation.new"), present),
                    file,
                    StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }

    private static String stampOf(Bundle bundle) {
        return bundle.getBundleId() + " " + bundle.getLastModified();
    }

    boolean has(BundleRevision revision) {
        return revision.getBundle().getBundleId() == Constants.SYSTEM_BUNDLE_ID || revisions.contains(revision);
    }
}
