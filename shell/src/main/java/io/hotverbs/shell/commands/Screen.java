package io.hotverbs.shell.commands;

import io.hotverbs.shell.Assistant;
import io.hotverbs.shell.output.ProgressBar;
import io.hotverbs.verbs.internal.PlainText;
import java.io.PrintStream;
import org.apache.felix.service.command.CommandSession;

/** Where a command shows what it is doing, apart from its result. Any thread may use it. */
record Screen(CommandSession session, PrintStream out, PrintStream err) {
    private static final String GOGO_TERMINAL = ".terminal";

    /** Called by the command's own thread. In an attached session, the streams of {@link System} may be the application's. */
    static Screen of(CommandSession session) {
        var command = org.apache.felix.service.command.Process.Utils.current();
        PrintStream err = command == null ? System.err : command.err();
        // At the prompt the error stream is buffered.
        return new Screen(
                session,
                command == null ? System.out : command.out(),
                session.get(GOGO_TERMINAL) == null ? err : session.getConsole());
    }

    @SuppressWarnings("SystemConsoleNull") // JDK 25 returns null without a terminal; 22 to 24 did not.
    boolean isTerminal() {
        if (session.get(Assistant.HAS_TERMINAL) instanceof Boolean given) {
            return given;
        }
        java.io.Console console = System.console();
        return console != null && console.isTerminal();
    }

    int columns() {
        return size("COLUMNS", 80);
    }

    int lines() {
        return size("LINES", 24);
    }

    private int size(String variable, int usual) {
        return session.get(variable) instanceof Integer size && size > 0 ? size : usual;
    }

    ProgressBar progressBar() {
        return new ProgressBar(this::print, isTerminal());
    }

    void say(String line) {
        print(PlainText.of(line) + "\n");
    }

    void print(String text) {
        // An interrupt in mid-write would close the stream.
        boolean interrupted = Thread.interrupted();
        err.print(text);
        err.flush();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
