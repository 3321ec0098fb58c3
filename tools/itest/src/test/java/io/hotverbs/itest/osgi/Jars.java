package io.hotverbs.itest.osgi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Writes changed copies of jars, beside them. Contents are strings with a character for each byte. */
final class Jars {
    private Jars() {}

    static Path withEntries(Path jar, Consumer<Map<String, String>> change) throws IOException {
        Map<String, String> entries = new LinkedHashMap<>();
        try (var zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                try (InputStream in = zip.getInputStream(entry)) {
                    entries.put(entry.getName(), new String(in.readAllBytes(), ISO_8859_1));
                }
            }
        }
        change.accept(entries);
        Path changed = Files.createTempFile(jar.getParent(), "changed", ".jar");
        try (var out = new ZipOutputStream(Files.newOutputStream(changed))) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue().getBytes(ISO_8859_1));
            }
        }
        return changed;
    }

    static Path withEntry(Path jar, String name, UnaryOperator<String> change) throws IOException {
        return withEntries(jar, entries -> entries.put(name, change.apply(entries.getOrDefault(name, ""))));
    }

    static Path withBytes(Path jar, UnaryOperator<String> change) throws IOException {
        return Files.writeString(
                Files.createTempFile(jar.getParent(), "changed", ".jar"),
                change.apply(Files.readString(jar, ISO_8859_1)),
                ISO_8859_1);
    }
}
