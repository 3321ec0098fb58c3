package io.hotverbs.runtime.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.osgi.framework.Constants;

/** The files that the build lays out around the launcher's jar. */
final class Installation {
    private static final Path JAR = ownJar();

    private Installation() {}

    /** Returns the bundles in the order to start them. The launcher's own jar, which plugs the cards, comes last. */
    static List<Path> bundles() throws IOException {
        List<Path> bundles = new ArrayList<>(jarsIn("bundles"));
        bundles.add(JAR);
        return bundles;
    }

    /** Returns, as an {@code Export-Package} header, what bundles may import from the class path's libraries. */
    static String libraryPackages() throws IOException {
        StringJoiner packages = new StringJoiner(",");
        for (Path library : jarsIn("lib")) {
            try (JarFile jar = new JarFile(library.toFile())) {
                String exports = jar.getManifest().getMainAttributes().getValue(Constants.EXPORT_PACKAGE);
                // The framework exports its own packages.
                if (exports != null && !exports.contains("org.osgi.framework.launch")) {
                    packages.add(exports);
                }
            }
        }
        return packages.toString();
    }

    /** Returns a text that changes when any of the bundles does. */
    static String fingerprint() throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path jar : bundles()) {
            text.append(jar.getFileName() + " " + Files.size(jar) + " " + Files.getLastModifiedTime(jar) + "\n");
        }
        return text.toString();
    }

    /** Returns the folder in which Gogo finds {@code etc/gosh_profile}. */
    static Path gogoHome(String name) {
        return JAR.resolveSibling("gogo").resolve(name);
    }

    private static List<Path> jarsIn(String folder) throws IOException {
        try (Stream<Path> files = Files.list(JAR.resolveSibling(folder))) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    /** The class would not do: out of the cache of the start, it names where the jar was when that was made. */
    private static Path ownJar() {
        return Path.of(System.getProperty("java.class.path").split(File.pathSeparator, 2)[0])
                .toAbsolutePath();
    }
}
