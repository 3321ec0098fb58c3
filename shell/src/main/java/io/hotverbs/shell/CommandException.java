package io.hotverbs.shell;

import io.hotverbs.verbs.internal.PlainText;
import org.jspecify.annotations.Nullable;

/** A command did not succeed. The message is one line that is safe to show on a terminal. */
public final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int FAILURE = 1;
    private static final int WRONG_USAGE = 2;

    private final int exitStatus;

    private CommandException(int exitStatus, String message, @Nullable Throwable cause) {
        super(PlainText.of(message), cause);
        this.exitStatus = exitStatus;
    }

    /** Says that the command was understood, but could not be carried out. */
    public static CommandException failure(String message) {
        return new CommandException(FAILURE, message, null);
    }

    /** As {@link #failure(String)}, keeping the cause for those who ask the shell for a stack trace. */
    public static CommandException failure(String message, Throwable cause) {
        return new CommandException(FAILURE, message, cause);
    }

    /** Says that the command line itself is wrong. */
    public static CommandException usage(String message) {
        return new CommandException(WRONG_USAGE, message, null);
    }

    /** Returns the same failure with more words at its end. */
    public CommandException adding(String words) {
        return words.isEmpty() ? this : new CommandException(exitStatus, getMessage() + words, getCause());
    }

    /** Returns the status with which a process should exit. */
    public int exitStatus() {
        return exitStatus;
    }

    /** Returns the message alone, because this is what the interactive shell prints. */
    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return String.valueOf(getMessage());
    }
}
