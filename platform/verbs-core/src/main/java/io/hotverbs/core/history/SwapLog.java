package io.hotverbs.core.history;

import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.internal.PlainText;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The history as a file, with a line for each record. A file that cannot be used costs only the history. */
final class SwapLog {
    private static final Logger LOG = LoggerFactory.getLogger(SwapLog.class);
    private static final int FIELDS = 7;

    private final Path file;

    SwapLog(Path file) {
        this.file = file;
    }

    /** Passes over a line that a crash has cut short, or that has a cause of a later release. */
    List<SwapRecord> read() {
        if (!Files.exists(file)) {
            return List.of();
        }
        try (Stream<String> lines = Files.lines(file, StandardCharsets.ISO_8859_1)) {
            return lines.flatMap(line -> parse(line).stream()).toList();
        } catch (IOException | UncheckedIOException failure) {
            LOG.warn("Cannot read the history in {}: {}", PlainText.of(file), PlainText.of(failure));
            return List.of();
        }
    }

    void append(SwapRecord swap) {
        try {
            write(file, List.of(swap), true);
        } catch (IOException failure) {
            LOG.warn("Cannot add to the history in {}: {}", PlainText.of(file), PlainText.of(failure));
        }
    }

    void replaceWith(Collection<SwapRecord> swaps) {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            write(draft, swaps, false);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            LOG.warn("Cannot store the history in {}: {}", PlainText.of(file), PlainText.of(failure));
        }
    }

    /** Not through a channel, which an interrupt would close. Each line begins with its break, so one that is cut short spoils no other. */
    private static void write(Path to, Collection<SwapRecord> swaps, boolean appends) throws IOException {
        try (var out = new FileOutputStream(to.toFile(), appends)) {
            out.write(swaps.stream()
                    .map(swap -> "\n" + format(swap))
                    .collect(Collectors.joining())
                    .getBytes(StandardCharsets.US_ASCII));
        }
    }

    private static String format(SwapRecord swap) {
        return Stream.of(swap.time(), swap.device(), swap.cause(), swap.from(), swap.to(), swap.failure(), swap.pause())
                .map(field -> field == null ? "" : URLEncoder.encode(field.toString(), StandardCharsets.UTF_8))
                .collect(Collectors.joining("\t"));
    }

    private static Optional<SwapRecord> parse(String line) {
        try {
            List<String> fields = Stream.of(line.split("\t", -1))
                    .map(field -> URLDecoder.decode(field, StandardCharsets.UTF_8))
                    .toList();
            return fields.size() < FIELDS
                    ? Optional.empty()
                    : Optional.of(new SwapRecord(
                            Instant.parse(fields.get(0)),
                            fields.get(1),
                            SwapRecord.Cause.valueOf(fields.get(2)),
                            fields.get(3).isEmpty() ? null : fields.get(3),
                            fields.get(4),
                            Duration.parse(fields.get(6)),
                            fields.get(5).isEmpty() ? null : fields.get(5)));
        } catch (IllegalArgumentException | DateTimeException _) {
            return Optional.empty();
        }
    }
}
