package io.hotverbs.fabric.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What is said on a lane's socket. The sender's greeting is the receiver's queue and {@link #PROTOCOL}, 16 bits each, and its own address. The
 * welcome is one byte, the receiver's number of queues. In its place or later, a receiver may send a refusal and close: 255, an errno's name, a
 * space and the reason.
 */
final class Handshake {
    /** Names the lane layout. */
    static final short PROTOCOL = 1;

    static final int GREETING_BYTES = Integer.BYTES + 2 * Long.BYTES;

    private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);
    private static final long WELCOME_DEADLINE_MS = 5000;
    private static final byte REFUSAL = -1;
    private static final int MOST_REFUSAL_BYTES = 1024;

    private Handshake() {}

    /** Returns the receiver's number of queues, when it has mapped the lane. */
    static int greet(SocketChannel socket, Selector selector, Gid self, int queue) throws IOException {
        socket.register(selector, SelectionKey.OP_READ);
        try {
            socket.write(ByteBuffer.allocate(GREETING_BYTES)
                    .putShort((short) queue)
                    .putShort(PROTOCOL)
                    .putLong(self.high())
                    .putLong(self.low())
                    .flip());
        } catch (IOException closed) {
            // Its refusal can still be read.
        }
        selector.select(WELCOME_DEADLINE_MS);
        ByteBuffer answer = ByteBuffer.allocate(MOST_REFUSAL_BYTES);
        int length = socket.read(answer);
        if (length == 0 && Thread.currentThread().isInterrupted()) {
            throw new ClosedByInterruptException();
        }
        if (length <= 0) {
            throw new IOException(
                    length == 0 ? "no answer in " + WELCOME_DEADLINE_MS + " ms" : "it refused the connection");
        }
        VerbsException refusal = refusalIn(answer.flip());
        if (refusal != null) {
            throw new VerbsException(refusal.errno(), "it refuses: " + refusal.reason());
        }
        return Math.clamp(answer.get(0), 0, MultiQueueLink.MAX_QUEUES);
    }

    static void refuse(SocketChannel socket, VerbsException why) {
        byte[] text = (why.errno() + " " + why.reason()).getBytes(UTF_8);
        try {
            socket.write(ByteBuffer.allocate(MOST_REFUSAL_BYTES)
                    .put(REFUSAL)
                    .put(text, 0, Math.min(text.length, MOST_REFUSAL_BYTES - 1))
                    .flip());
        } catch (IOException gone) {
            LOG.debug("The sender has gone before its refusal", gone);
        }
    }

    /** Returns what a receiver has said as it closed, if anything. */
    static @Nullable VerbsException lastWord(SocketChannel socket) {
        ByteBuffer said = ByteBuffer.allocate(MOST_REFUSAL_BYTES);
        try {
            return socket.read(said) > 0 ? refusalIn(said.flip()) : null;
        } catch (IOException reset) {
            return null;
        }
    }

    private static @Nullable VerbsException refusalIn(ByteBuffer said) {
        if (said.get() != REFUSAL) {
            return null;
        }
        String[] words = UTF_8.decode(said).toString().split(" ", 2);
        Errno errno = words[0].equals(Errno.ENOMEM.name()) ? Errno.ENOMEM : Errno.EHOSTUNREACH;
        return new VerbsException(errno, PlainText.of(words[words.length - 1]));
    }
}
