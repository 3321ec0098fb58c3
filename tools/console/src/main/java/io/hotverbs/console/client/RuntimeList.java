package io.hotverbs.console.client;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.GsonBuilder;
import io.hotverbs.console.protocol.SocketFile;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the runtimes of this user. */
final class RuntimeList {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** {@code problem} says why one cannot be attached to now. */
    private record Entry(
            String target,
            long pid,
            @Nullable String data,
            @Nullable String program,
            @Nullable String problem) {}

    private RuntimeList() {}

    static String asJson() throws IOException {
        return PlainText.of(new GsonBuilder()
                .serializeNulls()
                .disableHtmlEscaping()
                .create()
                .toJson(entries()));
    }

    static String asText() throws IOException {
        List<Entry> entries = entries();
        if (entries.isEmpty()) {
            return "This user has no runtime to attach to. hotverbs serve starts one.";
        }
        List<List<String>> rows = new ArrayList<>(List.of(List.of("TARGET", "DATA FOLDER", "PROGRAM")));
        for (Entry entry : entries) {
            rows.add(Stream.of(
                            entry.target(),
                            requireNonNullElse(entry.data(), "-"),
                            requireNonNullElse(entry.program(), "? " + entry.problem()))
                    .map(PlainText::of)
                    .toList());
        }
        String format = "%-" + widthOf(rows, 0) + "s  %-" + widthOf(rows, 1) + "s  %s";
        return rows.stream().map(row -> format.formatted(row.toArray())).collect(Collectors.joining("\n"));
    }

    private static int widthOf(List<List<String>> rows, int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }

    private static List<Entry> entries() throws IOException {
        SocketFile.sweep();
        List<SocketFile> files = SocketFile.all();
        List<Entry> entries = new ArrayList<>();
        for (SocketFile file : files) {
            boolean isAlone = files.stream()
                            .filter(other -> other.pid() == file.pid()
                                    && other.pidNamespace().equals(file.pidNamespace()))
                            .count()
                    == 1;
            String target = isAlone && file.isInOwnNamespace()
                    ? Long.toString(file.pid())
                    : file.path().toString();
            if (file.isOwn()) {
                describe(target, file).ifPresent(entries::add);
            }
        }
        entries.sort(Comparator.comparingLong(Entry::pid));
        return entries;
    }

    private static Optional<Entry> describe(String target, SocketFile file) {
        try {
            return Targets.tryConnect(target, file, PATIENCE).map(remote -> {
                remote.close();
                String data = remote.greeting.data();
                return new Entry(target, file.pid(), data.isEmpty() ? null : data, remote.greeting.program(), null);
            });
        } catch (IOException refusal) {
            return Files.exists(file.path())
                    ? Optional.of(new Entry(target, file.pid(), null, null, refusal.getMessage()))
                    : Optional.empty();
        }
    }
}
