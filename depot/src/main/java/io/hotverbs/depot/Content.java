package io.hotverbs.depot;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Reads files and URLs whose bytes may become code. */
final class Content {
    private static final int MOST_MEBIBYTES = 64;
    private static final int TIMEOUT_MS = 10_000;

    private Content() {}

    static byte[] of(URI place) throws IOException {
        try (InputStream in = open(place)) {
            byte[] bytes = in.readNBytes((MOST_MEBIBYTES << 20) + 1);
            if (bytes.length > MOST_MEBIBYTES << 20) {
                throw new IOException("it is larger than " + MOST_MEBIBYTES + " MiB");
            }
            return bytes;
        }
    }

    private static InputStream open(URI place) throws IOException {
        if (isFile(place)) {
            Ownership.requireSafe(Path.of(place));
            if (!Files.isRegularFile(Path.of(place))) {
                throw new IOException("it is not a file");
            }
            return Files.newInputStream(Path.of(place));
        }
        if (!List.of("http", "https").contains(String.valueOf(place.getScheme()).toLowerCase(Locale.ROOT))) {
            throw new IOException("only files, http and https can be read");
        }
        URLConnection connection = place.toURL().openConnection();
        connection.setConnectTimeout(TIMEOUT_MS);
        connection.setReadTimeout(TIMEOUT_MS);
        return connection.getInputStream();
    }

    static boolean isFile(URI place) {
        return "file".equalsIgnoreCase(place.getScheme());
    }

    static String describe(URI place) {
        return isFile(place) ? String.valueOf(place.getPath()) : place.toString();
    }

    static String checksumOf(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError("every Java has SHA-256", impossible);
        }
    }

    static void requireChecksum(byte[] bytes, String expected) throws IOException {
        String actual = checksumOf(bytes);
        if (!actual.equalsIgnoreCase(expected)) {
            throw new IOException("its SHA-256 is " + actual + ", and should be " + expected);
        }
    }

    static String explain(Exception failure) {
        return switch (failure) {
            case NoSuchFileException _, FileNotFoundException _ -> "it does not exist";
            case AccessDeniedException _ -> "this user may not read it";
            default ->
                failure.getClass() == IOException.class ? String.valueOf(failure.getMessage()) : failure.toString();
        };
    }
}
