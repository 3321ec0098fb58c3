package io.hotverbs.runtime;

import io.hotverbs.shell.Assistant;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.Job;
import org.jline.reader.LineReader;
import org.jline.reader.Parser;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Fits Gogo's prompt out with completion and a history of its own, and has Ctrl-C end commands tidily. The profile calls it. */
@Component(service = Prompt.class)
public final class Prompt {
    private final Assistant assistant;
    private final @Nullable String history;

    @Activate
    public Prompt(BundleContext context, @Reference Assistant assistant) {
        this.assistant = assistant;
        this.history = context.getProperty(Launch.HISTORY);
    }

    public void setUp(CommandSession session) {
        Conveniences.addTo(session);
        var reader = (LineReaderImpl) session.get(".reader");
        // Gogo's parser crashes the prompt on a word with a space in it.
        Parser gogo = reader.getParser();
        reader.setParser((line, cursor, purpose) ->
                (purpose == Parser.ParseContext.COMPLETE ? new DefaultParser() : gogo).parse(line, cursor, purpose));
        reader.setCompleter(new Completion(session, assistant));
        reader.setOpt(LineReader.Option.DISABLE_EVENT_EXPANSION);
        session.put(LineReader.HISTORY_FILE, history);
        // Gogo installs its own handler after the profile has run, and this runs before each line.
        session.put("#prompt", (Function) (_, _) -> {
            reader.getTerminal().handle(Terminal.Signal.INT, _ -> interrupt(session));
            return "hotverbs> ";
        });
    }

    /** Gogo would come back with the prompt while the command is still cleaning up. That is left to a second Ctrl-C. */
    private static void interrupt(CommandSession session) {
        Job job = session.foregroundJob();
        if (session.put(Assistant.RUNNING, null) instanceof Thread command) {
            command.interrupt();
        } else if (job != null) {
            job.interrupt();
        }
    }
}
