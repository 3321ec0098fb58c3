package io.hotverbs.fabric;

import io.hotverbs.verbs.internal.SettingsReader;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings that only an hfi1 has: the sizes of its tables, and how scattered its memory is. */
final class Hfi1Options {

    private static final int MOST_RUNS = 64;

    private Hfi1Options() {}

    /** Returns those that are set, each in one plain form. */
    static Map<String, String> read(SettingsReader reader) {
        Map<String, String> options = new TreeMap<>();
        read(reader, options, "contexts", "from 1 to 64", text -> within(text, 1, 64, 1));
        read(reader, options, "tid.entries", "a multiple of 8 from 64 to 2048", text -> within(text, 64, 2048, 8));
        read(reader, options, "tid.flows", "from 1 to 32", text -> within(text, 1, 32, 1));
        read(reader, options, "tid.generation", "from 0 to 1048574", text -> within(text, 0, 0xf_fffe, 1));
        read(
                reader,
                options,
                "page.runs",
                "1 to " + MOST_RUNS + " numbers of pages, each from 1 to 65536",
                Hfi1Options::runs);
        return options;
    }

    private static void read(
            SettingsReader reader,
            Map<String, String> options,
            String key,
            String expected,
            Function<String, @Nullable String> parser) {
        reader.optional(key, expected, parser).ifPresent(value -> options.put(key, value));
    }

    private static String within(String text, int least, int most, int step) {
        int value = Integer.parseInt(text);
        if (value < least || value > most || value % step != 0) {
            throw new IllegalArgumentException(text);
        }
        return Integer.toString(value);
    }

    private static @Nullable String runs(String text) {
        List<String> runs = SettingsReader.items(text);
        return runs.isEmpty() || runs.size() > MOST_RUNS
                ? null
                : runs.stream().map(run -> within(run, 1, 1 << 16, 1)).collect(Collectors.joining(","));
    }
}
