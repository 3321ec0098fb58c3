package io.hotverbs.console;

import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.Reasons;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.felix.gogo.runtime.EOFError;
import org.apache.felix.gogo.runtime.Parser;
import org.apache.felix.gogo.runtime.SyntaxError;
import org.apache.felix.gogo.runtime.Token;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.Job;
import org.apache.felix.service.command.Result;
import org.jspecify.annotations.Nullable;

/** Runs Gogo statements as they are read, prints the result of each, and stops at the first that fails. */
public final class ScriptRunner {
    private static final String BYTE_ORDER_MARK = "^\\x{FEFF}";

    private final CommandSession session;
    private final int mostChars;
    private volatile boolean isInterrupted;
    private volatile int status;
    private volatile boolean exited;
    private boolean isAfterReturn;

    /** A statement of more than {@code mostChars} is refused. */
    public ScriptRunner(CommandSession session, int mostChars) {
        this.mostChars = mostChars;
        this.session = session;
        Conveniences.addTo(session);
        // Gogo's grep takes every output for a terminal, and colours it.
        session.put("GREP_COLORS", "none=0");
        session.put("exit", (Function) (_, arguments) -> exit(arguments));
        session.setJobListener((job, _, now) -> {
            if (now == Job.Status.Done && job.parent() == null) {
                finished(job.result());
            }
        });
    }

    /** Returns the exit status, unless a statement throws. */
    public int run(BufferedReader script) throws Exception {
        for (List<String> statements = read(script); statements != null; statements = read(script)) {
            for (String statement : statements) {
                requireNoInterrupt();
                session.execute(statement);
                requireNoInterrupt();
                if (exited || status != 0) {
                    return status;
                }
            }
        }
        return 0;
    }

    /** Ends the running statement tidily, and runs no further one. */
    public void interrupt() {
        isInterrupted = true;
        Conveniences.interrupt(session);
    }

    private void requireNoInterrupt() throws InterruptedException {
        if (isInterrupted) {
            throw new InterruptedException();
        }
    }

    /** Returns what a script has thrown as one line and an exit status. */
    public static CommandException explain(Throwable thrown) {
        return switch (thrown) {
            case CommandException failure -> failure;
            case SyntaxError syntax -> CommandException.usage("syntax error: " + syntax.getMessage());
            case InterruptedException _, InterruptedIOException _ -> CommandException.failure("interrupted");
            case VerbsException _, OutOfMemoryError _ -> CommandException.failure(Reasons.of(thrown));
            case ExecutionException wrapper when wrapper.getCause() != null -> explain(wrapper.getCause());
            case InvocationTargetException wrapper when wrapper.getCause() != null -> explain(wrapper.getCause());
            default -> CommandException.failure(thrown.toString());
        };
    }

    /** Returns the statements of the next line, and of further ones while a quote or block is open; null at the end. */
    private @Nullable List<String> read(BufferedReader script) throws IOException {
        String text = readLine(script, mostChars);
        while (text != null) {
            try {
                return split(text.replaceFirst(BYTE_ORDER_MARK, ""));
            } catch (EOFError unfinished) {
                String more = readLine(script, mostChars - text.length() - 1);
                if (more == null) {
                    throw unfinished;
                }
                text += "\n" + more;
            }
        }
        return null;
    }

    private @Nullable String readLine(BufferedReader script, int room) throws IOException {
        var line = new StringBuilder();
        for (int next = script.read(); next >= 0; next = script.read()) {
            boolean endsCrLf = isAfterReturn && next == '\n';
            isAfterReturn = next == '\r';
            if (line.length() > room) {
                throw CommandException.usage("a statement is longer than " + mostChars + " characters");
            } else if (next != '\r' && next != '\n') {
                line.append((char) next);
            } else if (!endsCrLf) {
                return line.toString();
            }
        }
        return line.isEmpty() ? null : line.toString();
    }

    private static List<String> split(String text) {
        List<String> statements = new ArrayList<>();
        int start = 0;
        for (Token token : new Parser(text).program().tokens()) {
            if (token instanceof Parser.Operator && Token.eq(";", token)) {
                statements.add(text.substring(start, token.start()));
                start = token.start() + 1;
            }
        }
        statements.add(text.substring(start));
        return statements;
    }

    private void finished(Result result) {
        if (result.result() != null) {
            session.getConsole().println(session.format(result.result(), Converter.INSPECT));
        }
        // Gogo's own commands, and any command early in a pipe, print their failure instead of throwing it.
        if (!exited) {
            status = session.get("pipe-exception") == null ? result.error() : 1;
        }
    }

    private @Nullable Object exit(List<Object> arguments) {
        String given = arguments.isEmpty() ? "0" : String.valueOf(arguments.getFirst());
        if (!given.matches("\\d{1,3}") || Integer.parseInt(given) > 255) {
            throw CommandException.usage("exit takes a status from 0 to 255, not '" + given + "'");
        }
        status = Integer.parseInt(given);
        exited = true;
        return null;
    }
}
