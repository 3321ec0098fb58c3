package io.hotverbs.runtime;

import io.hotverbs.shell.CommandException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of {@code ./hotverbs}. */
@Command(
        name = "hotverbs",
        sortOptions = false,
        customSynopsis = {
            "hotverbs                 open the shell, or run standard input as a script",
            "       hotverbs -c COMMANDS     run commands and exit",
            "       hotverbs SCRIPT          run a file of commands and exit",
            "       hotverbs demo [FILE] [--out PATH] [--json]",
            "       hotverbs serve [--metrics ADDRESS:PORT]   run as a service",
            "       hotverbs attach [TARGET...] [-c COMMANDS] use the shell of a running one",
            "       hotverbs run COMMAND...  run a program with its Java sockets on verbs",
            ""
        },
        description = "RDMA verbs for Java, with providers that are swapped under live traffic.%n",
        footer = {
            "",
            "Examples:",
            "  ./hotverbs -c help",
            "  ./hotverbs -c 'verbs:swap sim0 sim:0.2.0; verbs:devices'",
            "",
            "Exit status: 0 success, 1 failure, 2 wrong usage.",
            "HOTVERBS_OPTS holds further JVM flags."
        })
final class Arguments {
    @Option(names = "-c", paramLabel = "COMMANDS", description = "Commands, separated by semicolons or new lines.")
    @Nullable
    String commands;

    @Mixin
    Places places = new Places();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    /** A script, or {@code demo} and everything after it. */
    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    static Arguments parse(List<String> line) {
        Arguments arguments = new Arguments();
        try {
            new CommandLine(arguments)
                    .setExpandAtFiles(false)
                    .setStopAtPositional(true)
                    .parseArgs(line.toArray(String[]::new));
        } catch (ParameterException wrong) {
            throw wrong(String.valueOf(wrong.getMessage()));
        }
        int allowedWords = arguments.commands == null ? 1 : 0;
        if (arguments.words.size() > allowedWords && !arguments.isDemo()) {
            throw wrong("unexpected argument '" + arguments.words.get(allowedWords) + "'");
        }
        return arguments;
    }

    static CommandException wrong(String problem) {
        return CommandException.usage(problem + " (see hotverbs --help)");
    }

    boolean isDemo() {
        return commands == null && words.indexOf("demo") == 0;
    }

    String usage() {
        return new CommandLine(this).getUsageMessage(Ansi.OFF);
    }
}
