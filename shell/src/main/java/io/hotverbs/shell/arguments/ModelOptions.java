package io.hotverbs.shell.arguments;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that change what a modelled card can do. */
public final class ModelOptions {

    @Option(
            names = "--flags",
            paramLabel = "FLAG,...",
            description = "The features that its firmware reports (default: all that the model has).")
    @Nullable
    String flags;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Any other card setting, such as tid.flows=2. May be repeated.")
    Map<String, String> more = new LinkedHashMap<>();

    public Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>(more);
        if (flags != null) {
            settings.put("flags", flags);
        }
        return settings;
    }
}
