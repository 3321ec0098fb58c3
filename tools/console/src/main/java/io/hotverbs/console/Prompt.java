package io.hotverbs.console;

import io.hotverbs.shell.Assistant;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.jline.reader.LineReader;
import org.jline.reader.Parser;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/** Fits Gogo's prompt out with completion and a history of its own, and has Ctrl-C end commands tidily. The launcher's profile calls it. */
@Component(service = Prompt.class)
public final class Prompt {
    /** The framework property that names the file of the history. */
    public static final String HISTORY = "hotverbs.history";

    private final BundleContext context;

    @Activate
    public Prompt(BundleContext context) {
        this.context = context;
    }

    public void setUp(CommandSession session) {
        Conveniences.addTo(session);
        var reader = (LineReaderImpl) session.get(".reader");
        // Gogo's parser crashes the prompt on a word with a space in it.
        Parser gogo = reader.getParser();
        reader.setParser((line, cursor, purpose) ->
                (purpose == Parser.ParseContext.COMPLETE ? new DefaultParser() : gogo).parse(line, cursor, purpose));
        reader.setCompleter(new Completion(session, context));
        reader.setOpt(LineReader.Option.DISABLE_EVENT_EXPANSION);
        session.put(LineReader.HISTORY_FILE, historyOf(session));
        session.put("e", (Function) (_, _) -> {
            if (session.get("exception") instanceof Throwable last) {
                last.printStackTrace(session.getConsole());
            }
            return null;
        });
        // Gogo installs its own handler after the profile has run, and this runs before each line.
        session.put("#prompt", (Function) (_, _) -> {
            reader.getTerminal().handle(Terminal.Signal.INT, _ -> Conveniences.interrupt(session));
            return "hotverbs> ";
        });
    }

    private @Nullable String historyOf(CommandSession session) {
        String runtimes = context.getProperty(HISTORY);
        return runtimes == null && session.get(Assistant.HOME) instanceof String home
                ? home + "/.hotverbs_history"
                : runtimes;
    }
}
