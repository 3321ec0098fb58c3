package io.hotverbs.depot;

import io.hotverbs.core.jars.JarCheck;
import io.hotverbs.core.jars.ProviderJar;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Reads files and URLs whose bytes may become code. */
final class Content {

    private static final int TIMEOUT_MS = 10_000;
    private static final int CHUNK_BYTES = 1 << 16;

    private Content() {}

    /** A server that keeps trickling is given up after {@code patience}, or at an interrupt. */
    static byte[] of(URI place, Duration patience, JarCheck check) throws IOException {
        long startNs = System.nanoTime();
        var bytes = new ByteArrayOutputStream();
        byte[] chunk = new byte[CHUNK_BYTES];
        try (InputStream in = open(place, patience, check)) {
            for (int read = in.read(chunk); read >= 0; read = in.read(chunk)) {
                bytes.write(chunk, 0, read);
                if (bytes.size() > ProviderJar.MOST_MEBIBYTES << 20) {
                    throw new IOException("it is larger than " + ProviderJar.MOST_MEBIBYTES + " MiB");
                }
                if (System.nanoTime() - startNs > patience.toNanos()
                        || Thread.currentThread().isInterrupted()) {
                    throw new IOException("it did not arrive in time");
                }
            }
        }
        return bytes.toByteArray();
    }

    /** Reads a jar, for which the swap has the deadline. */
    static byte[] of(URI place, JarCheck check) throws IOException {
        return of(place, Duration.ofDays(1), check);
    }

    private static InputStream open(URI place, Duration patience, JarCheck check) throws IOException {
        if (isFile(place)) {
            Ownership.requireSafe(Path.of(place), check);
            if (!Files.isRegularFile(Path.of(place))) {
                throw new IOException("it is not a file");
            }
            return Files.newInputStream(Path.of(place));
        }
        if (!List.of("http", "https").contains(String.valueOf(place.getScheme()).toLowerCase(Locale.ROOT))) {
            throw new IOException("only files, http and https can be read");
        }
        URLConnection connection = place.toURL().openConnection();
        int timeoutMs = Math.clamp(patience.toMillis(), 1, TIMEOUT_MS);
        connection.setConnectTimeout(timeoutMs);
        connection.setReadTimeout(timeoutMs);
        return connection.getInputStream();
    }

    static boolean isFile(URI place) {
        return "file".equalsIgnoreCase(place.getScheme());
    }

    static String describe(URI place) {
        return isFile(place) ? String.valueOf(place.getPath()) : place.toString();
    }

    static String explain(Exception failure) {
        return switch (failure) {
            case NoSuchFileException _, FileNotFoundException _ -> "it does not exist";
            case AccessDeniedException _ -> "this user may not read it";
            case SocketTimeoutException _ -> "it did not arrive in time";
            case IndexWalk.BadReferral _ -> String.valueOf(failure.getMessage());
            default ->
                failure.getClass() == IOException.class ? String.valueOf(failure.getMessage()) : failure.toString();
        };
    }
}
