package io.hotverbs.core.jars;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The SHA-256 of jars. */
public final class Checksums {

    private static final int MOST_BYTES = 1 << 20;

    /** Old versions of certutil put spaces between the bytes. */
    private static final Pattern CHECKSUM =
            Pattern.compile("(?<!\\p{XDigit})(\\p{XDigit}{64}|(\\p{XDigit}{2} ){31}\\p{XDigit}{2})(?!\\p{XDigit})");

    private Checksums() {}

    public static String of(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError("every Java has SHA-256", impossible);
        }
    }

    public static void require(byte[] bytes, String expected) throws IOException {
        String actual = of(bytes);
        if (!actual.equalsIgnoreCase(expected)) {
            throw new IOException("its SHA-256 is " + actual + ", and should be " + expected);
        }
    }

    public static Path fileOf(Path jar) {
        return jar.resolveSibling(jar.getFileName() + ".sha256");
    }

    /** Checks a jar's bytes against the checksum file beside it, if there is one. */
    public static void requireAsListed(Path jar, byte[] bytes) throws IOException {
        Path file = fileOf(jar);
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        List<String> lines = linesOf(file);
        var naming =
                Pattern.compile("(^|[\\s*(/\\\\])" + Pattern.quote(String.valueOf(jar.getFileName())) + "($|[\\s)])");
        List<String> named = checksumsIn(lines.stream().filter(naming.asPredicate()));
        List<String> found = named.isEmpty() ? checksumsIn(lines.stream()) : named;
        if (found.size() != 1) {
            throw new IOException(file.getFileName() + " must hold one SHA-256, and holds " + found.size());
        }
        require(bytes, found.getFirst());
    }

    /** PowerShell writes UTF-16. */
    private static List<String> linesOf(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) > MOST_BYTES) {
            throw new IOException(file.getFileName() + " is not a file of up to " + MOST_BYTES + " bytes");
        }
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                .replace("\0", "")
                .lines()
                .toList();
    }

    private static List<String> checksumsIn(Stream<String> lines) {
        return lines.flatMap(line -> CHECKSUM.matcher(line).results())
                .map(match -> match.group().replace(" ", "").toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    }
}
