package io.hotverbs.runtime.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/** The list of the installation's bundles, which need no signature. A bundle drops out of it when it is updated. */
final class OwnBundles {
    private final Path file;
    private final Set<String> stamps = ConcurrentHashMap.newKeySet();

    OwnBundles(Path file) throws IOException {
        this.file = file;
        if (Files.exists(file)) {
            stamps.addAll(Files.readAllLines(file));
        }
    }

    /** The core reads the lines in this form. */
    private static String stampOf(Bundle bundle) {
        return bundle.getBundleId() + " " + bundle.getLastModified();
    }

    boolean has(Bundle bundle) {
        return bundle.getBundleId() == Constants.SYSTEM_BUNDLE_ID || stamps.contains(stampOf(bundle));
    }

    void add(Bundle bundle) {
        stamps.add(stampOf(bundle));
    }

    void remove(Bundle bundle) {
        stamps.remove(stampOf(bundle));
    }

    void save() throws IOException {
        Files.move(
                Files.write(file.resolveSibling(file.getFileName() + ".new"), stamps),
                file,
                StandardCopyOption.ATOMIC_MOVE);
    }
}
