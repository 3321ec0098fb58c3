package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.output.Manual;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Parameters;

@Command(name = "verbs:help", description = "Lists the commands, or explains one.", footer = "  verbs:help swap")
final class HelpCommand extends VerbsCommand {
    @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "The command to explain.")
    @Nullable
    String name;

    @Override
    Object run(Services services) {
        if (name == null) {
            return new Manual(Commands.BY_NAME.values().stream()
                    .map(command -> entryFor(command.get()))
                    .toList());
        }
        VerbsCommand command =
                Commands.named(name).orElseThrow(() -> CommandException.usage("there is no command '" + name + "'"));
        return json
                ? new Manual(List.of(entryFor(command)))
                : new CommandLine(command).getUsageMessage(Ansi.OFF).stripTrailing();
    }

    private static Manual.Entry entryFor(VerbsCommand command) {
        Command about = command.getClass().getAnnotation(Command.class);
        return new Manual.Entry(about.name(), about.description()[0], about.footer()[0].strip());
    }
}
