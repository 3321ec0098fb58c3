package io.hotverbs.console.server;

import io.hotverbs.console.protocol.Frame;
import io.hotverbs.shell.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;

/** A client's standard input. It is asked for piece by piece, so it never piles up here, and what no command reads stays with the client. */
final class ClientInput extends InputStream {
    private final Outbox outbox;
    private ByteBuffer piece = ByteBuffer.allocate(0);
    private boolean isAwaited;
    private boolean hasEnded;
    private boolean isBrokenOff;

    ClientInput(Outbox outbox) {
        this.outbox = outbox;
    }

    synchronized void onInput(byte[] bytes) {
        if (isAwaited) {
            piece = ByteBuffer.wrap(bytes);
            hasEnded = bytes.length == 0;
            isAwaited = false;
            notifyAll();
        }
    }

    /** Has reads fail. Were this the end of the input, half a line would be run. */
    synchronized void breakOff() {
        isBrokenOff = true;
        notifyAll();
    }

    /** Returns a view that fails when more than so many bytes have been read through it. */
    InputStream limitedTo(int mostBytes) {
        return new InputStream() {
            private long total;

            @Override
            public int read() throws IOException {
                return readOneFrom(this);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = ClientInput.this.read(into, offset, length);
                total += count;
                if (total > mostBytes) {
                    throw CommandException.failure(
                            "the commands of an attached shell read only " + (mostBytes >> 20) + " MiB of its input");
                }
                return count;
            }
        };
    }

    private static int readOneFrom(InputStream stream) throws IOException {
        byte[] one = new byte[1];
        return stream.read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read() throws IOException {
        return readOneFrom(this);
    }

    @Override
    public synchronized int read(byte[] into, int offset, int length) throws IOException {
        try {
            while (!piece.hasRemaining() && !hasEnded && !isBrokenOff) {
                if (!isAwaited) {
                    isAwaited = true;
                    outbox.add(Frame.of(Frame.Type.WANT_INPUT));
                }
                wait();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (isBrokenOff) {
            throw new InterruptedIOException();
        }
        int count = Math.min(length, piece.remaining());
        piece.get(into, offset, count);
        return hasEnded ? -1 : count;
    }
}
