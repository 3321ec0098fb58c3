package io.hotverbs.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.console.ScriptRunner;
import io.hotverbs.console.protocol.Frame;
import io.hotverbs.console.protocol.FrameChannel;
import io.hotverbs.console.protocol.Request;
import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.internal.Threads;
import java.io.IOException;
import java.io.PrintStream;
import java.net.ProtocolException;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.osgi.framework.BundleContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attached client. It has a thread that listens to it, one that sends to it, and one that runs its commands. */
final class Client {
    private static final Logger LOG = LoggerFactory.getLogger(Client.class);

    /** What a client has asked for. Only {@link #run} may block. */
    interface Work {
        /** Returns the exit status. */
        int run() throws Exception;

        /** Ctrl-C. */
        void interrupt();

        /** Takes a frame that only some kinds of work have a use for. */
        default void onFrame(Frame frame) throws ProtocolException {}

        /** The client has gone. */
        void abandon();
    }

    final BundleContext context;
    final ClientInput input;
    final PrintStream out;
    final PrintStream err;

    private final FrameChannel channel;
    private final Outbox outbox;
    private final Consumer<Client> onGone;

    Client(BundleContext context, FrameChannel channel, Consumer<Client> onGone) {
        this.context = context;
        this.channel = channel;
        this.onGone = onGone;
        outbox = new Outbox(channel);
        input = new ClientInput(outbox);
        out = new PrintStream(outbox.streamOf(Frame.Type.OUTPUT), true, UTF_8);
        err = new PrintStream(outbox.streamOf(Frame.Type.ERROR), true, UTF_8);
    }

    void start() {
        Threads.named("hotverbs-attach-in").newThread(this::listen).start();
    }

    private void listen() {
        Work work = null;
        try {
            Request request = Request.in(channel.receive());
            Threads.named("hotverbs-attach-out").newThread(outbox::sendAll).start();
            work = switch (request.mode()) {
                case PROMPT -> new AttachedPrompt(this, request);
                case SCRIPT, COMMANDS -> new AttachedScript(this, request);
                case STAGE -> new Stage(this, request);
            };
            Work begun = work;
            Threads.named("hotverbs-attach-shell")
                    .newThread(() -> report(begun::run))
                    .start();
            while (true) {
                Frame frame = channel.receive();
                switch (frame.type()) {
                    case INPUT -> input.onInput(frame.bytes());
                    case INTERRUPT -> work.interrupt();
                    default -> work.onFrame(frame);
                }
            }
        } catch (IOException | RuntimeException | OutOfMemoryError gone) {
            LOG.debug("An attached client has gone", gone);
        } finally {
            close();
            onGone.accept(this);
            if (work != null) {
                work.abandon();
            }
        }
    }

    /** Runs a step, and tells the client how it has ended. */
    void report(Callable<Integer> step) {
        int status;
        try {
            status = step.call();
        } catch (Exception | Error thrown) {
            CommandException failure = ScriptRunner.explain(thrown);
            err.println("hotverbs: " + failure.getMessage());
            status = failure.exitStatus();
        }
        out.flush();
        err.flush();
        outbox.add(Frame.of(Frame.Type.STATUS, status));
    }

    void close() {
        outbox.close();
        input.breakOff();
    }
}
