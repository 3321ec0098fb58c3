package io.hotverbs.console;

import io.hotverbs.shell.Assistant;
import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.Spelling;
import java.util.List;
import java.util.Set;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.Job;

/** What the prompt and scripts both have, beyond what Gogo gives them. */
final class Conveniences {
    private Conveniences() {}

    static void addTo(CommandSession session) {
        session.put("SCOPE", "gogo:verbs:*");
        session.put("help", (Function) Conveniences::help);
        FelixCommands.addTo(session);
        session.put("default", (Function) Conveniences::refuseUnknown);
    }

    static List<String> commandsOf(CommandSession session) {
        return ((Set<?>) session.get(".commands")).stream().map(String::valueOf).toList();
    }

    /** Gogo would come back while the command is still cleaning up. That is left to a second call. */
    static void interrupt(CommandSession session) {
        Job job = session.foregroundJob();
        if (session.put(Assistant.RUNNING, null) instanceof Thread command) {
            command.interrupt();
        } else if (job != null) {
            job.interrupt();
        }
    }

    /** Gogo's help explains the commands that are not ours. */
    private static Object help(CommandSession session, List<Object> arguments) throws Exception {
        String subject = arguments.isEmpty() ? "" : String.valueOf(arguments.getFirst());
        boolean isForeign = session.get("verbs:" + subject) == null
                && !subject.startsWith("verbs:")
                && session.get(subject.contains(":") ? subject : "*:" + subject) != null;
        String foreign = session.get("gogo:help") == null ? "felix:help" : "gogo:help";
        return session.get(isForeign ? foreign : "verbs:help") instanceof Function help
                ? help.execute(session, arguments)
                : String.join("\n", commandsOf(session).stream().sorted().toList());
    }

    private static Object refuseUnknown(CommandSession session, List<Object> line) {
        String typed = String.valueOf(line.getFirst());
        throw CommandException.usage(
                "unknown command '" + typed + "'" + Spelling.hint(typed, commandsOf(session)) + " (see help)");
    }
}
