package io.hotverbs.shell.arguments;

import io.hotverbs.shell.CommandException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that change what a modelled card can do. */
public final class ModelOptions {
    private static final Set<String> NOT_THE_MODELS = Set.of(
            "name",
            "model",
            "firmware",
            "flags",
            "link",
            "address",
            "loss",
            "duplication",
            "reordering",
            "delay.us",
            "seed",
            "temporary");

    @Option(
            names = "--flags",
            paramLabel = "FLAG,...",
            description = "The features that its firmware reports (default: all that the model has).")
    @Nullable
    String flags;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting that has no flag, such as shards=8 or tid.flows=2. May be repeated.")
    Map<String, String> more = new LinkedHashMap<>();

    public Map<String, String> settings() {
        more.keySet().stream()
                .filter(key -> NOT_THE_MODELS.contains(key.strip().toLowerCase(Locale.ROOT)))
                .findFirst()
                .ifPresent(key -> {
                    throw CommandException.usage(
                            "--set is for the settings that only one model has, and every card has '" + key
                                    + "' (see --help for its flag)");
                });
        Map<String, String> settings = new LinkedHashMap<>(more);
        if (flags != null) {
            settings.put("flags", flags);
        }
        return settings;
    }
}
