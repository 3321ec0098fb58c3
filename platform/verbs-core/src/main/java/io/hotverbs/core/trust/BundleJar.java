package io.hotverbs.core.trust;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.JarFile;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.osgi.framework.Bundle;

/** Makes a jar again of an installed bundle, since a framework gives out its entries but not its file. */
final class BundleJar {
    private final Bundle bundle;
    private final ZipOutputStream jar;
    private int unpackedBytes;

    private BundleJar(Bundle bundle, ZipOutputStream jar) {
        this.bundle = bundle;
        this.jar = jar;
    }

    /** Of a bundle without a signature, only the manifest is copied. This does not resolve the bundle. */
    static byte[] of(Bundle bundle) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var jar = new ZipOutputStream(bytes)) {
            jar.setLevel(Deflater.BEST_SPEED);
            var copy = new BundleJar(bundle, jar);
            if (copy.namesIn("META-INF/").stream().anyMatch(JarSignatures::isPartOfASignature)) {
                copy.addFolder("/");
            } else if (bundle.getEntry(JarFile.MANIFEST_NAME) != null) {
                copy.add(JarFile.MANIFEST_NAME);
            }
        }
        return bytes.toByteArray();
    }

    private List<String> namesIn(String folder) {
        Enumeration<String> names = bundle.getEntryPaths(folder);
        return names == null ? List.of() : Collections.list(names);
    }

    private void addFolder(String folder) throws IOException {
        for (String name : namesIn(folder)) {
            add(name);
            if (name.endsWith("/")) {
                addFolder(name);
            }
        }
    }

    private void add(String name) throws IOException {
        jar.putNextEntry(new ZipEntry(name));
        try (InputStream in = open(name)) {
            byte[] content = in.readNBytes(ZipLayout.MOST_UNPACKED_BYTES - unpackedBytes + 1);
            unpackedBytes += content.length;
            ZipLayout.requireWithinLimit(unpackedBytes);
            jar.write(content);
        }
    }

    private InputStream open(String name) throws IOException {
        try {
            URL entry = bundle.getEntry(name);
            InputStream in = entry == null ? null : entry.openStream();
            if (in == null) {
                throw new IOException(name + " cannot be read");
            }
            return in;
        } catch (IOException unreadable) {
            // Folders are listed even if the jar has no entries for them.
            if (name.endsWith("/")) {
                return InputStream.nullInputStream();
            }
            throw unreadable;
        }
    }
}
