package io.hotverbs.runtime;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Unmatched;

/** The flags that say where things are. The launcher needs them before there is a framework. */
public final class Places {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Keep cards, pins and installed providers here from run to run.")
    @Nullable
    Path data;

    @Option(
            names = "--config",
            paramLabel = "DIR",
            description = "Watch this folder for .cfg files (default: config in the data folder).")
    @Nullable
    Path config;

    @Option(
            names = "--providers",
            paramLabel = "DIR",
            description = "Watch this folder for provider jars (default: providers in the data folder).")
    @Nullable
    Path providers;

    @Option(
            names = "--repository",
            paramLabel = "INDEX",
            description = "The file or URL of an OSGi repository index with providers.")
    @Nullable
    String repository;

    @Option(
            names = "--trust",
            paramLabel = "PATH",
            description = "Run only the jars that the certificates in this file or folder have signed.")
    @Nullable
    String trust;

    private boolean areAllArguments;
    private List<String> rest = List.of();

    /** The rest of the command line, which is read in the framework. */
    private static final class Line {
        @Mixin
        Places places = new Places();

        @Option(names = "-c")
        @Nullable
        String commands;

        @Unmatched
        List<String> others = new ArrayList<>();
    }

    public Places() {}

    /** Returns none for a wrong command line, which the framework then explains. */
    public static Places in(String[] arguments) {
        var line = new Line();
        // That spares the prompt the time that the parser takes to load.
        if (arguments.length == 0) {
            line.places.areAllArguments = true;
            return line.places;
        }
        try {
            new CommandLine(line)
                    .setExpandAtFiles(false)
                    .setStopAtUnmatched(true)
                    .parseArgs(arguments);
        } catch (ParameterException wrong) {
            return new Places();
        }
        line.places.areAllArguments = line.commands == null && line.others.isEmpty();
        line.places.rest = line.commands == null ? line.others : List.of();
        return line.places;
    }

    /** Returns the arguments after these flags, or none if there is {@code -c}. */
    public List<String> rest() {
        return rest;
    }

    public boolean areAllArguments() {
        return areAllArguments;
    }

    public @Nullable Path data() {
        return data;
    }

    public Map<String, String> frameworkProperties() {
        Map<String, String> properties = new HashMap<>();
        if (providers != null) {
            properties.put(Launch.PROVIDERS, providers.toAbsolutePath().toString());
        }
        if (config != null) {
            properties.put(Launch.CONFIG, config.toAbsolutePath().toString());
        }
        if (repository != null) {
            properties.put(Launch.REPOSITORY, repository);
        }
        if (trust != null) {
            properties.put(Launch.TRUST, trust);
        }
        return properties;
    }
}
