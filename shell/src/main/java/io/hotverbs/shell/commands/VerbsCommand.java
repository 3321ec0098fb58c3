package io.hotverbs.shell.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hotverbs.shell.Assistant;
import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.felix.service.command.CommandSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** One run of a command. Picocli fills the fields from the arguments, so every run has its own instance. */
@Command(sortOptions = false, sortSynopsis = false, footerHeading = "%nExample:%n")
abstract class VerbsCommand {
    static final String FOR_NEW_CARDS = "is for new cards, and --device names one that exists";

    @Option(names = "--json", order = 100, description = "Print the result as one line of JSON.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            order = 101,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @Nullable
    CommandSpec spec;

    @Nullable
    CommandSession session;

    @Nullable
    Screen screen;

    /** Set by {@link #run} to say why its result, though worth printing, means that the command failed. */
    @Nullable
    String fault;

    /** Does the work and returns its result. */
    abstract Object run(Services services);

    final Screen screen() {
        return requireNonNull(screen);
    }

    /** Resolves a path against Gogo's own current folder, and expands a tilde, which Gogo does not. */
    final Path locate(Path typed) {
        Object home = requireNonNullElse(
                requireNonNull(session).get(Assistant.HOME), System.getenv().getOrDefault("HOME", "~"));
        Path expanded = typed.startsWith("~") ? Path.of(home + typed.toString().substring(1)) : typed;
        return session.currentDir().resolve(expanded);
    }

    /** Runs an action that plugs cards. The fabric judges their settings, and one that it refuses is wrong usage. */
    static <T> T withCardSettings(Supplier<T> action) {
        try {
            return action.get();
        } catch (VerbsException refusal) {
            throw refusal.errno() == Errno.EINVAL
                    ? CommandException.usage(String.valueOf(refusal.getMessage()))
                    : refusal;
        }
    }

    /** Refuses the options of these mixins or names, if any was typed, because they belong to the command's other form. */
    final void refuse(String reason, String... mixinsAndNames) {
        CommandSpec command = requireNonNull(spec);
        for (String name : mixinsAndNames) {
            CommandSpec mixin = command.mixins().get(name);
            for (OptionSpec option : mixin == null ? List.of(command.findOption(name)) : mixin.options()) {
                if (command.commandLine().getParseResult().hasMatchedOption(option.longestName())) {
                    throw CommandException.usage(option.longestName() + " " + reason);
                }
            }
        }
    }
}
