package io.hotverbs.nio.socket;

import io.hotverbs.nio.way.Detour;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Gives a byte channel the results and exceptions that the JDK's channel has on Linux. */
final class VerbsFlow implements Flow {
    /** TCP learns that the peer has closed from the answer to a write, so that one write succeeds. */
    private static final int BYTES_BEFORE_BROKEN_PIPE = 64 << 10;

    /** The kernel would deliver the rest even if this process halted. That needs only the peer's runtime, whether its program reads or not. */
    private static final long TIME_TO_SEND_NS = 1_000_000_000;

    private final Detour detour;

    /** Linux reports a reset only to the first call that meets it. The JDK repeats it to a reader who has had it. */
    private final AtomicBoolean isResetReported = new AtomicBoolean();

    private boolean hasReadReset;
    private volatile boolean isInputShut;
    private volatile boolean isOutputShut;

    VerbsFlow(Detour detour) {
        this.detour = detour;
    }

    @Override
    public Detour detour() {
        return detour;
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length, long timeoutNs) throws IOException {
        long startNs = Waits.start(timeoutNs);
        while (true) {
            long count = readNow(targets, offset, length);
            if (count < 0) {
                detour.stallIfExiting();
            }
            if (count != 0 || timeoutNs == NO_WAIT || Flow.remaining(targets, offset, length) == 0) {
                return count;
            }
            await(SelectionKey.OP_READ, Waits.timeLeft(startNs, timeoutNs, "Read"));
        }
    }

    private long readNow(ByteBuffer[] targets, int offset, int length) throws IOException {
        if (isInputShut) {
            return -1;
        } else if (hasReadReset) {
            throw new SocketException("Connection reset");
        } else if (detour.early.hasRemaining()) {
            return readEarly(targets, offset, length);
        }
        try {
            return detour.channel.read(targets, offset, length);
        } catch (IOException failure) {
            requireOpen(failure);
            if (isResetReported.getAndSet(true)) {
                return -1;
            }
            hasReadReset = true;
            throw (SocketException) new SocketException("Connection reset").initCause(failure);
        }
    }

    private int readEarly(ByteBuffer[] targets, int offset, int length) {
        ByteBuffer early = detour.early;
        int start = early.position();
        for (int i = offset; i < offset + length; i++) {
            if (targets[i].isReadOnly()) {
                throw new IllegalArgumentException("cannot read into a read-only buffer");
            }
            int count = Math.min(early.remaining(), targets[i].remaining());
            targets[i].put(early.slice(early.position(), count));
            early.position(early.position() + count);
        }
        return early.position() - start;
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length, boolean blocks) throws IOException {
        long wanted = Flow.remaining(sources, offset, length);
        if (isOutputShut) {
            // In non-blocking mode the JDK still asks the kernel, which uses up a reset.
            if (!blocks && wanted > 0 && detour.polled.hasPeerReset()) {
                isResetReported.set(true);
            }
            throw new AsynchronousCloseException();
        }
        long count = wanted == 0 ? 0 : writeNow(sources, offset, length);
        while (blocks && count < wanted) {
            Waits.requireNoInterrupt();
            await(SelectionKey.OP_WRITE, FOREVER);
            count += writeNow(sources, offset, length);
        }
        return count;
    }

    private long writeNow(ByteBuffer[] sources, int offset, int length) throws IOException {
        try {
            return detour.channel.write(sources, offset, length);
        } catch (IOException failure) {
            requireOpen(failure);
            boolean isFirst = !isResetReported.getAndSet(true);
            if (isFirst && detour.polled.hasPeerClosed()) {
                return discard(sources, offset, length);
            }
            boolean isReset = isFirst && !detour.polled.hasPeerFinished();
            throw new IOException(isReset ? "Connection reset by peer" : "Broken pipe", failure);
        }
    }

    private static long discard(ByteBuffer[] sources, int offset, int length) {
        int total = 0;
        for (int i = offset; i < offset + length; i++) {
            int count = Math.min(sources[i].remaining(), BYTES_BEFORE_BROKEN_PIPE - total);
            sources[i].position(sources[i].position() + count);
            total += count;
        }
        return total;
    }

    /** The caller has seen the channel open, so another thread has closed it or shut it down. */
    private void requireOpen(IOException failure) throws AsynchronousCloseException {
        detour.stallIfExiting();
        if (failure instanceof ClosedChannelException) {
            throw new AsynchronousCloseException();
        }
    }

    private void await(int operation, long timeoutNs) {
        try {
            detour.polled.await(operation, timeoutNs);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public int available() {
        return isInputShut ? 0 : detour.early.remaining() + detour.channel.available();
    }

    @Override
    public void shutdownInput() {
        isInputShut = true;
        detour.polled.shutdownInput();
    }

    @Override
    public void shutdownOutput() throws IOException {
        isOutputShut = true;
        try {
            detour.channel.shutdownOutput();
        } catch (ClosedChannelException closed) {
            requireOpen(closed);
        }
    }

    @Override
    public void close(boolean mayLinger) {
        int lingerSeconds = mayLinger ? detour.lingerSeconds() : 0;
        detour.close();
        if (lingerSeconds > 0) {
            var _ = detour.awaitEnd(TimeUnit.SECONDS.toNanos(lingerSeconds));
        } else if (mayLinger) {
            var _ = detour.awaitArrival(TIME_TO_SEND_NS);
        }
    }
}
