package io.hotverbs.console.client;

import static java.util.Objects.requireNonNullElse;

import io.hotverbs.console.protocol.Request;
import io.hotverbs.shell.CommandException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of {@code hotverbs attach}. */
@Command(
        name = "hotverbs attach",
        sortOptions = false,
        description = {
            "Opens the shell of a running process, or runs commands or standard input there. Without a TARGET, it lists this user's runtimes.",
            "",
            "Several targets are a staged rollout. The commands run on one after the other, each when the swaps of the last have passed their probation. At a failure, all are rolled back.",
            ""
        },
        footer = {
            "",
            "Examples:",
            "  ./hotverbs attach /var/lib/hotverbs",
            "  ./hotverbs attach 4711 -c verbs:devices",
            "  ./hotverbs attach a b c -c 'verbs:swap sim0 sim-2.0.jar'"
        })
public final class Attach {
    @Parameters(paramLabel = "TARGET", description = "A data folder or a process id.")
    List<String> targets = new ArrayList<>();

    @Option(names = "-c", paramLabel = "COMMANDS", description = "Commands, separated by semicolons or new lines.")
    @Nullable
    String commands;

    @Option(names = "--json", description = "Print the list of runtimes as one line of JSON.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private Attach() {}

    public static void main(String[] arguments) {
        int status;
        try {
            var attach = new Attach();
            CommandLine parser = new CommandLine(attach).setExpandAtFiles(false);
            parser.parseArgs(arguments);
            if (attach.help) {
                parser.usage(System.out, Ansi.OFF);
            }
            status = attach.help ? 0 : attach.run();
        } catch (ParameterException wrong) {
            status = report(wrong(String.valueOf(wrong.getMessage())));
        } catch (CommandException failure) {
            status = report(failure);
        } catch (IOException | InvalidPathException failure) {
            status = report(CommandException.failure(failure.toString()));
        }
        CtrlC.onDone();
        System.exit(status);
    }

    static int report(CommandException failure) {
        System.err.println("hotverbs: " + failure.getMessage());
        return failure.exitStatus();
    }

    private static CommandException wrong(String problem) {
        return CommandException.usage(problem + " (see hotverbs attach --help)");
    }

    private int run() throws IOException {
        if (targets.isEmpty()) {
            if (commands != null) {
                throw wrong("-c needs a TARGET");
            }
            System.out.println(json ? RuntimeList.asJson() : RuntimeList.asText());
            return 0;
        }
        if (json) {
            throw wrong("--json is for the list; give it to a command, as in -c 'verbs:devices --json'");
        }
        if (targets.size() > 1) {
            if (commands == null) {
                throw wrong("commands go after -c, which several targets need");
            }
            return new Rollout(targets).run(request(Request.Mode.STAGE));
        }
        Remote remote = Targets.connect(targets.getFirst());
        if (commands == null && hasTerminal()) {
            return RawTerminal.run(remote, request(Request.Mode.PROMPT));
        }
        CtrlC.handle(remote::interrupt, Duration.ofSeconds(3));
        return remote.ask(request(commands == null ? Request.Mode.SCRIPT : Request.Mode.COMMANDS)
                .toFrame());
    }

    private Request request(Request.Mode mode) {
        return new Request(
                mode,
                System.getProperty("user.dir"),
                System.getenv().getOrDefault("HOME", ""),
                hasTerminal()
                        ? Optional.ofNullable(System.getenv("TERM"))
                                .filter(type -> !type.isEmpty())
                                .orElse("dumb")
                        : "",
                requireNonNullElse(commands, ""));
    }

    @SuppressWarnings("SystemConsoleNull") // JDK 25 returns null without a terminal; 22 to 24 did not.
    private static boolean hasTerminal() {
        return System.console() != null && System.console().isTerminal();
    }
}
