package io.hotverbs.console.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;

/** One message. Its body is not copied. */
public record Frame(Type type, ByteBuffer body) {
    public enum Type {
        /** From the runtime, first: a {@link Greeting}. */
        GREETING('G'),
        /** From the runtime: bytes for standard output. */
        OUTPUT('O'),
        /** From the runtime: bytes for standard error. */
        ERROR('E'),
        /** From the runtime: it waits for one {@link #INPUT}. */
        WANT_INPUT('W'),
        /** From the runtime: what was asked for is done, with this exit status. */
        STATUS('S'),
        /** From the runtime, when it has had nothing to say for a while. */
        ALIVE('A'),
        /** From the client, first: a {@link Request}. */
        REQUEST('R'),
        /** From the client: bytes from standard input, or none at its end. */
        INPUT('I'),
        /** From the client: its terminal's columns and lines. */
        SIZE('Z'),
        /** From the client: Ctrl-C. */
        INTERRUPT('C'),
        /** From the client of a stage: is all still well? */
        CHECK('K'),
        /** From the client of a stage: roll it back. */
        UNDO('U');

        final byte code;

        Type(char code) {
            this.code = (byte) code;
        }
    }

    public static Frame of(Type type, int... numbers) {
        ByteBuffer body = ByteBuffer.allocate(numbers.length * Integer.BYTES);
        body.asIntBuffer().put(numbers);
        return new Frame(type, body);
    }

    public static Frame of(Type type, byte[] bytes) {
        return new Frame(type, ByteBuffer.wrap(bytes));
    }

    /** The texts are joined by NUL, so only the last may contain that. */
    static Frame ofTexts(Type type, String... texts) {
        return of(type, String.join("\0", texts).getBytes(UTF_8));
    }

    List<String> texts(Type expected, int count) throws ProtocolException {
        List<String> texts = List.of(new String(bytes(), UTF_8).split("\0", count));
        if (type != expected || texts.size() != count) {
            throw new ProtocolException("the other end has sent no " + expected);
        }
        return texts;
    }

    public int number(int index) throws ProtocolException {
        if (body.capacity() < (index + 1) * Integer.BYTES) {
            throw new ProtocolException("a frame " + type + " is too short");
        }
        return body.getInt(index * Integer.BYTES);
    }

    @SuppressWarnings("ByteBufferBackingArray") // a body is always a whole array
    public byte[] bytes() {
        return body.array();
    }
}
