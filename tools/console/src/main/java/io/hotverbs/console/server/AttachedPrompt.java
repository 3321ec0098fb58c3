package io.hotverbs.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.console.Prompt;
import io.hotverbs.console.protocol.Frame;
import io.hotverbs.console.protocol.Request;
import java.io.IOException;
import java.net.ProtocolException;
import org.apache.felix.gogo.jline.Shell;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.jspecify.annotations.Nullable;

/** Gogo's prompt, on a terminal whose keys and screen are the client's. */
final class AttachedPrompt implements Client.Work {
    private static final int MOST_CELLS_ACROSS = 4096;

    private final Client client;
    private final Request request;
    private final Terminal terminal;
    private @Nullable PrivateGogo gogo;
    private boolean isAbandoned;

    AttachedPrompt(Client client, Request request) throws IOException {
        this.client = client;
        this.request = request;
        terminal = new ExternalTerminal("hotverbs-attach", request.terminal(), client.input, client.out, UTF_8);
    }

    @Override
    public int run() throws Exception {
        try (terminal;
                var opened = new PrivateGogo(client.context)) {
            CommandSession session =
                    begin(opened).openSession(request, terminal.input(), terminal.output(), terminal.output());
            opened.addCommandsForTerminals();
            session.put(Shell.VAR_TERMINAL, terminal);
            session.put("exit", (Function) (_, _) -> {
                opened.shell.stop();
                return null;
            });
            // Gogo has its line reader only when it first asks for the prompt.
            session.put("#prompt", (Function) (_, _) -> {
                new Prompt(client.context).setUp(session);
                return session.get(Shell.VAR_PROMPT);
            });
            // Gogo asks this when it has a result, which it would print on the application's standard output.
            session.put("#.Gogo.format", (Function) (_, _) -> {
                terminal.writer().println(session.format(session.get(Shell.VAR_RESULT), Converter.INSPECT));
                terminal.flush();
                return false;
            });
            terminal.writer()
                    .println("Attached to process " + ProcessHandle.current().pid()
                            + ". Tab completes, Ctrl-C stops a command, Ctrl-D leaves it running.");
            opened.shell.gosh(session, new String[] {"--login", "--noshutdown", "--nohistory"});
            return 0;
        }
    }

    private synchronized PrivateGogo begin(PrivateGogo opened) throws InterruptedException {
        if (isAbandoned) {
            throw new InterruptedException();
        }
        gogo = opened;
        return opened;
    }

    @Override
    public void onFrame(Frame frame) throws ProtocolException {
        if (frame.type() == Frame.Type.SIZE) {
            terminal.setSize(new Size(
                    Math.clamp(frame.number(0), 0, MOST_CELLS_ACROSS),
                    Math.clamp(frame.number(1), 0, MOST_CELLS_ACROSS)));
            terminal.raise(Terminal.Signal.WINCH);
        }
    }

    @Override
    public void interrupt() {
        terminal.raise(Terminal.Signal.INT);
    }

    @Override
    public synchronized void abandon() {
        isAbandoned = true;
        if (gogo != null) {
            gogo.shell.stop();
            gogo.close();
        }
    }
}
