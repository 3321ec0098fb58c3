package io.hotverbs.console.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.console.protocol.Frame;
import io.hotverbs.console.protocol.FrameChannel;
import io.hotverbs.console.protocol.Greeting;
import io.hotverbs.console.protocol.SocketFile;
import io.hotverbs.shell.CommandException;
import java.io.IOException;
import java.io.PrintStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;

/** A connection to a runtime, which has the use of this process's standard streams while it works. */
final class Remote implements AutoCloseable {
    private static final int INPUT_BYTES = 8192;

    /** What the user calls it. */
    final String name;

    final SocketFile file;
    final Greeting greeting;

    private final FrameChannel channel;

    /** Nothing is asked of a runtime before it has greeted, so one that stands still runs nothing when it wakes. */
    Remote(String name, SocketFile file, Duration patience) throws IOException {
        this.name = name;
        this.file = file;
        SocketChannel socket = SocketChannel.open(StandardProtocolFamily.UNIX);
        channel = new FrameChannel(socket);
        Frame first = within(patience, () -> {
            socket.connect(UnixDomainSocketAddress.of(file.path()));
            if (!channel.peer().equals(SocketFile.self())) {
                throw new IOException(
                        "it is a process of the user " + channel.peer().getName());
            }
            return channel.receive();
        });
        if (first.type() == Frame.Type.ERROR) {
            throw new IOException(new String(first.bytes(), UTF_8));
        }
        greeting = Greeting.in(first);
    }

    private interface Receiver {
        Frame receive() throws IOException;
    }

    private Frame within(Duration patience, Receiver receiver) throws IOException {
        Thread timer = Thread.ofPlatform().daemon().start(() -> closeAfter(patience));
        try {
            return receiver.receive();
        } catch (ClosedChannelException tooLate) {
            throw new IOException("it has not answered in " + patience.toSeconds() + " s", tooLate);
        } finally {
            timer.interrupt();
        }
    }

    private void closeAfter(Duration patience) {
        try {
            Thread.sleep(patience);
            channel.close();
        } catch (InterruptedException _) {
            // It has answered.
        }
    }

    /** Sends a frame, relays what the runtime does about it, and returns the exit status. Output that nobody reads any more ends the command. */
    int ask(Frame frame) {
        tell(frame);
        return relay(channel::receive, this::interrupt);
    }

    /** Relays until an exit status, but gives up on a runtime that stands still for so long. */
    int awaitStatus(Duration patience) {
        return relay(() -> within(patience, channel::receive), () -> {});
    }

    private int relay(Receiver receiver, Runnable onOutputClosed) {
        try {
            while (true) {
                Frame frame = receiver.receive();
                switch (frame.type()) {
                    case OUTPUT, ERROR -> {
                        PrintStream stream = frame.type() == Frame.Type.OUTPUT ? System.out : System.err;
                        stream.writeBytes(frame.bytes());
                        if (stream.checkError()) {
                            onOutputClosed.run();
                        }
                    }
                    case WANT_INPUT -> Thread.ofPlatform().daemon().start(this::sendInput);
                    case STATUS -> {
                        return frame.number(0);
                    }
                    default -> {}
                }
            }
        } catch (IOException gone) {
            String why = gone.getCause() instanceof ClosedChannelException
                    ? gone.getMessage()
                    : "it has stopped, or this end was too slow to read";
            throw CommandException.failure(name + " has ended the session: " + why, gone);
        }
    }

    private void sendInput() {
        byte[] bytes = new byte[INPUT_BYTES];
        int count;
        try {
            count = Math.max(0, System.in.read(bytes));
        } catch (IOException closed) {
            count = 0;
        }
        tell(Frame.of(Frame.Type.INPUT, Arrays.copyOf(bytes, count)));
    }

    void interrupt() {
        tell(Frame.of(Frame.Type.INTERRUPT));
    }

    void tell(Frame frame) {
        try {
            channel.send(frame);
        } catch (IOException gone) {
            // The thread that receives finds that too.
        }
    }

    @Override
    public void close() {
        channel.close();
    }
}
