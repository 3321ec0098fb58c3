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
        Thread timer = Thread.ofPlatform().daemon().start(() -> closeAfter(patience));
        try {
            socket.connect(UnixDomainSocketAddress.of(file.path()));
            if (!channel.peer().equals(SocketFile.self())) {
                throw new IOException(
                        "it is a process of the user " + channel.peer().getName());
            }
            Frame first = channel.receive();
            if (first.type() == Frame.Type.ERROR) {
                throw new IOException(new String(first.bytes(), UTF_8));
            }
            greeting = Greeting.in(first);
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
            // It has greeted.
        }
    }

    /** Sends frames, relays what the runtime does about them, and returns the exit status. */
    int ask(Frame... frames) {
        try {
            for (Frame frame : frames) {
                channel.send(frame);
            }
            while (true) {
                Frame frame = channel.receive();
                switch (frame.type()) {
                    case OUTPUT -> print(System.out, frame);
                    case ERROR -> print(System.err, frame);
                    case WANT_INPUT -> Thread.ofPlatform().daemon().start(this::sendInput);
                    case STATUS -> {
                        return frame.number(0);
                    }
                    default -> {}
                }
            }
        } catch (IOException gone) {
            throw CommandException.failure(
                    name + " has ended the session: it has stopped, or this end was too slow to read", gone);
        }
    }

    /** Output that nobody reads any more, as after {@code | head}, ends the command. */
    private void print(PrintStream stream, Frame frame) {
        stream.writeBytes(frame.bytes());
        if (stream.checkError()) {
            interrupt();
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
