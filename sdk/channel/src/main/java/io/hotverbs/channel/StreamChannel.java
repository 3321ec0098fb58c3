package io.hotverbs.channel;

import io.hotverbs.channel.internal.PolledChannel;
import io.hotverbs.channel.internal.WaitSet;
import io.hotverbs.channel.protocol.ByteStream;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A stream as its user sees it: the modes, timeouts and exceptions of a socket. The stream's monitor guards its state. */
final class StreamChannel implements VerbsChannel, PolledChannel {
    private static final long FOREVER = Long.MAX_VALUE;

    final ResumableStream stream;

    private final ByteStream bytes;
    private final int localPort;
    private final int remotePort;
    private final BooleanSupplier isReadable = this::isReadable;
    private final BooleanSupplier isWritable = this::isWritable;

    /** Keeps the bytes of one write together. */
    private final ReentrantLock writing = new ReentrantLock();

    private volatile boolean open = true;
    private volatile boolean blocking = true;
    private volatile long readTimeoutNs = FOREVER;

    // Whether the last call would have had to wait, so that the listener is to hear when that changes.
    private boolean awaitsReadable = true;
    private boolean awaitsWritable;

    private ResumableStream.@Nullable Observer readiness;
    private boolean isInputShut;

    StreamChannel(ResumableStream stream, int localPort, int remotePort) {
        this.stream = stream;
        this.bytes = stream.bytes;
        this.localPort = localPort;
        this.remotePort = remotePort;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        return (int) read(new ByteBuffer[] {target}, 0, 1);
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
        boolean hasRoom = remaining(targets, offset, length) > 0;
        for (int i = offset; i < offset + length; i++) {
            if (targets[i].isReadOnly()) {
                throw new IllegalArgumentException("cannot read into a read-only buffer");
            }
        }
        long timeoutNs = blocking ? readTimeoutNs : 0;
        long startNs = timeoutNs == FOREVER || timeoutNs == 0 ? 0 : System.nanoTime();
        for (boolean hasLooked = false; true; hasLooked = true) {
            long leftNs = startNs == 0 ? timeoutNs : timeoutNs - (System.nanoTime() - startNs);
            synchronized (stream) {
                if (!hasRoom || isReadable()) {
                    return take(targets, offset, length, hasRoom);
                }
                awaitsReadable = true;
            }
            if (leftNs > 0) {
                await(isReadable, leftNs);
            } else if (!hasLooked) {
                stream.poll();
            } else if (timeoutNs == 0) {
                return 0;
            } else {
                throw new SocketTimeoutException(
                        "nothing has come from " + peer() + " for " + timeoutNs / 1_000_000 + " ms");
            }
        }
    }

    private boolean isReadable() {
        return bytes.unread() > 0 || bytes.hasPeerFinished() || stream.end() != null || !open || isInputShut;
    }

    private long take(ByteBuffer[] targets, int offset, int length, boolean hasRoom) throws IOException {
        requireOpen();
        if (hasRoom && bytes.unread() == 0) {
            if (bytes.hasPeerFinished()) {
                return -1;
            }
            requireAlive();
        }
        long count = 0;
        for (int i = offset; i < offset + length && bytes.unread() > 0; i++) {
            count += bytes.take(targets[i]);
        }
        if (bytes.isHeldUp()) {
            stream.flush();
        }
        return count;
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return (int) write(new ByteBuffer[] {source}, 0, 1);
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        awaitTurnToWrite();
        try {
            long wanted = remaining(sources, offset, length);
            long left = wanted;
            for (boolean hasLooked = false; true; ) {
                boolean isFull;
                synchronized (stream) {
                    requireWritable();
                    // A completion may bring room, which is better than a larger buffer.
                    if (hasLooked || (bytes.room() >= left && !bytes.isSendQueueFilling())) {
                        left -= put(sources, offset, length, left);
                    }
                    isFull = hasLooked && left > 0 && bytes.room() == 0;
                    if (left == 0 || (isFull && !blocking)) {
                        return leave(wanted - left, isFull);
                    }
                }
                if (isFull) {
                    await(isWritable, FOREVER);
                } else {
                    stream.poll();
                }
                hasLooked = true;
            }
        } finally {
            writing.unlock();
        }
    }

    private void awaitTurnToWrite() throws ClosedByInterruptException {
        try {
            if (!writing.tryLock()) {
                writing.lockInterruptibly();
            }
        } catch (InterruptedException _) {
            throw breakOffForInterrupt();
        }
    }

    /** Takes about as much as one message carries, so that sending starts early and a reader gets the lock in between. */
    private long put(ByteBuffer[] sources, int offset, int length, long left) {
        bytes.makeRoom(left);
        long count = 0;
        for (int i = offset; i < offset + length; i++) {
            count += sources[i].hasRemaining() ? bytes.put(sources[i]) : 0;
            if (sources[i].hasRemaining()) {
                break;
            }
        }
        stream.flush();
        return count;
    }

    private long leave(long written, boolean isFull) {
        awaitsWritable |= isFull;
        if (bytes.isHeldUp()) {
            stream.attend();
        }
        return written;
    }

    private boolean isWritable() {
        return bytes.room() > 0
                || bytes.canGrow()
                || bytes.isOutputShut()
                || bytes.hasPeerClosed()
                || stream.end() != null
                || !open;
    }

    private static long remaining(ByteBuffer[] buffers, int offset, int length) {
        long bytes = 0;
        for (int i = Objects.checkFromIndexSize(offset, length, buffers.length); i < offset + length; i++) {
            bytes += buffers[i].remaining();
        }
        return bytes;
    }

    private void await(BooleanSupplier isReady, long timeoutNs) throws AsynchronousCloseException {
        try {
            stream.await(isReady, timeoutNs);
        } catch (InterruptedException _) {
            throw breakOffForInterrupt();
        }
        if (!open) {
            throw new AsynchronousCloseException();
        }
    }

    private ClosedByInterruptException breakOffForInterrupt() {
        breakOff("the channel was interrupted");
        Thread.currentThread().interrupt();
        return new ClosedByInterruptException();
    }

    @Override
    public int available() {
        stream.poll();
        synchronized (stream) {
            return (int) bytes.unread();
        }
    }

    @Override
    public void shutdownOutput() throws IOException {
        synchronized (stream) {
            requireOpen();
            bytes.shutdownOutput();
            announce();
        }
    }

    private void announce() {
        stream.flush();
        if (bytes.isHeldUp()) {
            stream.attend();
        }
        Waiter.signalAll(stream.onChanged());
    }

    @Override
    public void close() throws IOException {
        synchronized (stream) {
            if (!open) {
                return;
            }
            open = false;
            bytes.close();
            announce();
        }
        if (!blocking) {
            stream.attend();
            return;
        }
        while (true) {
            synchronized (stream) {
                if (stream.end() != null && (!bytes.isDelivered() || bytes.isReset())) {
                    throw new IOException("not all that was written has arrived: " + stream.end());
                } else if (stream.end() != null) {
                    return;
                }
            }
            try {
                stream.await(() -> stream.end() != null, FOREVER);
            } catch (InterruptedException _) {
                stream.attend();
                Thread.currentThread().interrupt();
                throw new ClosedByInterruptException();
            }
        }
    }

    @Override
    public void abort() {
        breakOff("the channel was aborted");
    }

    private void breakOff(String why) {
        synchronized (stream) {
            open = false;
            bytes.dropUnsent();
            stream.reset(why);
        }
    }

    private void requireOpen() throws ClosedChannelException {
        if (!open) {
            throw new ClosedChannelException();
        }
    }

    private void requireAlive() throws IOException {
        String end = stream.end();
        if (end != null) {
            throw bytes.hasPeerReset() ? new SocketException(end) : new IOException(end);
        }
    }

    private void requireWritable() throws IOException {
        if (bytes.isOutputShut() || !open) {
            throw new ClosedChannelException();
        }
        if (bytes.hasPeerClosed()) {
            throw new IOException("the peer has closed the channel");
        }
        requireAlive();
    }

    @Override
    public VerbsChannel configureBlocking(boolean block) {
        blocking = block;
        return this;
    }

    @Override
    public boolean isBlocking() {
        return blocking;
    }

    @Override
    public VerbsChannel setReadTimeout(Duration timeout) {
        long timeoutNs = TimeUnit.NANOSECONDS.convert(ChannelOptions.notNegative("the read timeout", timeout));
        readTimeoutNs = timeoutNs == 0 ? FOREVER : timeoutNs;
        return this;
    }

    @Override
    public VerbsChannel onReady(@Nullable Runnable listener) {
        synchronized (stream) {
            awaitsReadable = true;
            if (readiness != null) {
                stream.removeObserver(readiness);
            }
            readiness = listener == null ? null : new Readiness(listener);
            if (readiness != null) {
                stream.addObserver(readiness);
            }
        }
        return this;
    }

    /** The caller holds the stream's lock. */
    int readyOps(int operations) {
        return operations & ((isReadable() ? SelectionKey.OP_READ : 0) | (isWritable() ? SelectionKey.OP_WRITE : 0));
    }

    @Override
    public void await(int operation, long timeoutNs) throws InterruptedException {
        stream.await(operation == SelectionKey.OP_READ ? isReadable : isWritable, timeoutNs);
    }

    @Override
    public WaitSet newWaitSet() {
        return new HubWaitSet();
    }

    @Override
    public void shutdownInput() {
        synchronized (stream) {
            isInputShut = true;
            announce();
        }
    }

    @Override
    public boolean hasPeerFinished() {
        synchronized (stream) {
            return bytes.hasPeerFinished();
        }
    }

    @Override
    public boolean hasPeerClosed() {
        synchronized (stream) {
            return bytes.hasPeerClosed();
        }
    }

    @Override
    public boolean hasPeerReset() {
        synchronized (stream) {
            return bytes.hasPeerReset();
        }
    }

    @Override
    public void resetAfterSending() {
        synchronized (stream) {
            open = false;
            stream.reset("the channel was reset");
        }
    }

    @Override
    public boolean awaitArrival(long timeoutNs) throws InterruptedException {
        BooleanSupplier isSettled = () -> stream.end() != null || bytes.hasArrived();
        long startNs = System.nanoTime();
        while (true) {
            long leftNs = timeoutNs - (System.nanoTime() - startNs);
            synchronized (stream) {
                if (isSettled.getAsBoolean() || leftNs <= 0) {
                    stream.attend();
                    return isSettled.getAsBoolean();
                }
            }
            stream.await(isSettled, leftNs);
        }
    }

    @Override
    public void onPeerGone() {
        stream.drainAndFinish("the peer has gone");
    }

    @Override
    public void whenEnded(Runnable action) {
        var isDue = new AtomicBoolean(true);
        stream.addObserver(() -> {
            if (stream.end() != null && isDue.getAndSet(false)) {
                action.run();
            }
        });
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public Device device() {
        return stream.route().device();
    }

    @Override
    public Gid peer() {
        return stream.route().peer();
    }

    @Override
    public InetSocketAddress localAddress() {
        return new InetSocketAddress(stream.route().local().toInetAddress(), localPort);
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return new InetSocketAddress(peer().toInetAddress(), remotePort);
    }

    /** Serves {@link #onReady}. Its user does not poll, so the hub's caretaker must. */
    private final class Readiness implements ResumableStream.Observer {
        private final Runnable listener;

        Readiness(Runnable listener) {
            this.listener = listener;
        }

        @Override
        public void onChanged() {
            boolean readable = awaitsReadable && isReadable();
            boolean writable = awaitsWritable && isWritable();
            awaitsReadable &= !readable;
            awaitsWritable &= !writable;
            if (readable || writable) {
                Listeners.run(listener);
            }
        }

        @Override
        public void onHub(Hub hub, int change) {
            hub.countListeners(change);
        }
    }
}
