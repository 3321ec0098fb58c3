package io.hotverbs.shell.commands;

import io.hotverbs.shell.output.ProgressBar;
import io.hotverbs.verbs.internal.PlainText;
import java.io.PrintStream;
import org.apache.felix.service.command.CommandSession;

/** Where a command shows what it is doing, apart from its result. */
record Screen(CommandSession session) {
    private static final String GOGO_TERMINAL = ".terminal";

    @SuppressWarnings("SystemConsoleNull") // JDK 25 returns null without a terminal; 22 to 24 did not.
    boolean isTerminal() {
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
        // At the prompt System.err is buffered. An interrupt in mid-write would close the terminal.
        PrintStream screen = session.get(GOGO_TERMINAL) == null ? System.err : session.getConsole();
        boolean interrupted = Thread.interrupted();
        screen.print(text);
        screen.flush();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
