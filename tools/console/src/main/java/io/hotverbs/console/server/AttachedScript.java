package io.hotverbs.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.console.ScriptRunner;
import io.hotverbs.console.protocol.Request;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import org.apache.felix.service.command.CommandSession;
import org.jspecify.annotations.Nullable;

/** Runs a client's commands, or its standard input as a script. */
final class AttachedScript implements Client.Work {
    private static final int MOST_STATEMENT_CHARS = 1 << 16;

    private final Client client;
    private final Request request;
    private @Nullable ScriptRunner runner;
    private @Nullable CommandSession session;
    private boolean isInterrupted;

    AttachedScript(Client client, Request request) {
        this.client = client;
        this.request = request;
    }

    @Override
    public int run() throws Exception {
        try (var gogo = new PrivateGogo(client.context)) {
            return runOn(gogo);
        }
    }

    int runOn(PrivateGogo gogo) throws Exception {
        Reader script = request.mode() == Request.Mode.SCRIPT
                ? new InputStreamReader(client.input, UTF_8)
                : new StringReader(request.commands());
        return begin(gogo.openSession(request, client.input.limitedTo(Guards.MOST_TEXT_BYTES), client.out, client.err))
                .run(new BufferedReader(script));
    }

    private synchronized ScriptRunner begin(CommandSession opened) throws InterruptedException {
        if (isInterrupted) {
            throw new InterruptedException();
        }
        session = opened;
        runner = new ScriptRunner(opened, MOST_STATEMENT_CHARS);
        return runner;
    }

    @Override
    public synchronized void interrupt() {
        isInterrupted = true;
        if (runner != null) {
            runner.interrupt();
        }
        client.input.breakOff();
    }

    @Override
    public synchronized void abandon() {
        interrupt();
        if (session != null) {
            session.close();
        }
    }
}
