package io.hotverbs.shell.commands;

import io.hotverbs.shell.Assistant;
import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.Spelling;
import io.hotverbs.shell.output.Json;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.Reasons;
import java.util.List;
import java.util.function.Supplier;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.Job;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Runs a command for Gogo. Being a {@link Function}, it gets each word as it was typed; for a plain method Gogo would
 * first try {@code 1.10}, {@code 007} or {@code null} as a value.
 */
record CommandFunction(Supplier<VerbsCommand> commands, Services services) implements Function {

    @Override
    public @Nullable Object execute(CommandSession session, List<Object> arguments) {
        VerbsCommand command = commands.get();
        CommandLine parser = parse(command, arguments);
        if (command.help) {
            return parser.getUsageMessage(Ansi.OFF).stripTrailing();
        }
        Object result = run(command, parser, session);
        Object shown = command.json ? Json.of(result) : result;
        if (command.fault != null) {
            // Gogo prints no result for a command that throws.
            command.screen().out().println(session.format(shown, Converter.INSPECT));
            throw CommandException.failure(command.fault);
        }
        return shown;
    }

    private static CommandLine parse(VerbsCommand command, List<Object> arguments) {
        CommandLine parser = new CommandLine(command).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
        try {
            parser.parseArgs(arguments.stream().map(String::valueOf).toArray(String[]::new));
            return parser;
        } catch (ParameterException wrong) {
            String hint = wrong instanceof UnmatchedArgumentException unknown
                    ? Spelling.hint(unknown.getUnmatched().getFirst(), Vocabulary.flagsOf(parser.getCommandSpec()))
                    : "";
            throw CommandException.usage(wrong.getMessage() + hint + " (see " + parser.getCommandName() + " --help)");
        }
    }

    private Object run(VerbsCommand command, CommandLine parser, CommandSession session) {
        Job job = Job.Utils.current();
        boolean inForeground = job != null && job.status() == Job.Status.Foreground;
        if (inForeground) {
            session.put(Assistant.RUNNING, Thread.currentThread());
        }
        try {
            command.session = session;
            command.screen = Screen.of(session);
            return command.run(services);
        } catch (CommandException failure) {
            throw failure.adding(new Vocabulary(services).hintFor(parser.getParseResult(), failure.toString()));
        } catch (VerbsException | WorkloadException failure) {
            String message =
                    Thread.currentThread().isInterrupted() ? "interrupted" : String.valueOf(failure.getMessage());
            throw CommandException.failure(
                    message + new Vocabulary(services).hintFor(parser.getParseResult(), message), failure);
        } catch (OutOfMemoryError failure) {
            throw CommandException.failure(Reasons.of(failure), failure);
        } finally {
            if (inForeground) {
                session.put(Assistant.RUNNING, null);
                // An interrupt that is left set would close the stream that the result goes to.
                Thread.interrupted();
            }
        }
    }
}
