package io.hotverbs.channel;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Either end of a channel. Callers post for themselves, and a thread of the stream's takes the completions and sees to resuming. */
final class ResumableStream implements VerbsChannel {
    static final Duration PATIENCE = Duration.ofSeconds(10);

    /** How soon a post is tried again that a parked device did not take, and a peer's hanging up is noticed. */
    private static final Duration TICK = Duration.ofMillis(100);

    /** Only a failed request shows that a peer is gone, so an idle stream sends a status this often. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(2);

    /** Looks once for a new connection, and {@linkplain #attach attaches} it. It throws if no later attempt can work. */
    interface Reconnection {
        void attempt(ResumableStream stream) throws IOException, InterruptedException;
    }

    final UUID id;

    private final StreamPositions positions = new StreamPositions();
    private final Object lock = new Object();
    private @Nullable RcConnection connection;
    private volatile @Nullable Device device;
    private volatile @Nullable Gid peer;
    private volatile boolean open = true;
    private long brokenSinceNs;
    private String whyBroken = "";

    /** Why nothing more will be sent or received, or null while the stream lives. */
    private @Nullable String end;

    ResumableStream(UUID id) {
        this.id = id;
    }

    RcConnection newConnection(Context context, Runnable onClose) {
        return new RcConnection(context, positions.out, positions.in, onClose);
    }

    /** Returns the greeting for a new connection. The old one is dropped first, so that the count of received bytes cannot change. */
    Greeting greet(RcConnection next) {
        synchronized (lock) {
            drop(connection, "the peer has connected anew");
            return new Greeting(id, device != null, positions.received(), next.ring());
        }
    }

    void attach(RcConnection next, Greeting peers) {
        synchronized (lock) {
            if (end != null) {
                throw new VerbsException(Errno.ENOENT, end);
            }
            drop(connection, "the peer has connected anew");
            positions.rewindTo(peers.received());
            next.aimAt(peers.ring());
            connection = next;
            device = next.device;
            peer = next.peer();
            flush(true);
            lock.notifyAll();
        }
    }

    /** {@code onEnd} runs when it needs no connection any more. */
    void start(Reconnection reconnection, Runnable onEnd) {
        Thread.ofVirtual().name("hotverbs-channel").start(() -> {
            String reason = "the channel has failed";
            try {
                for (RcConnection current = nextConnection(reconnection);
                        current != null;
                        current = nextConnection(reconnection)) {
                    serve(current);
                }
                reason = "the peer has closed the channel";
            } catch (IOException | InterruptedException failure) {
                reason = String.valueOf(failure.getMessage());
            } finally { // In this order, so that a server's port is free when its last channel has closed.
                onEnd.run();
                finish(reason);
            }
        });
    }

    /** Returns null when the stream has ended in an orderly way. */
    private @Nullable RcConnection nextConnection(Reconnection reconnection) throws IOException, InterruptedException {
        while (true) {
            synchronized (lock) {
                if (end != null || (connection == null && (positions.isOver() || positions.peerHas(Status.CLOSED)))) {
                    return null;
                }
                if (connection != null) {
                    return connection;
                }
                if (System.nanoTime() - brokenSinceNs > PATIENCE.toNanos()) {
                    throw new IOException("the connection to " + peer + " was lost, and not resumed in "
                            + PATIENCE.toSeconds() + " s: " + whyBroken);
                }
            }
            reconnection.attempt(this);
            awaitConnection();
        }
    }

    private void awaitConnection() throws InterruptedException {
        synchronized (lock) {
            long deadlineNs = System.nanoTime() + TICK.toNanos();
            while (connection == null && end == null && System.nanoTime() - deadlineNs < 0) {
                TimeUnit.NANOSECONDS.timedWait(lock, deadlineNs - System.nanoTime());
            }
        }
    }

    /** Returns when the connection has been dropped. */
    private void serve(RcConnection current) throws InterruptedException {
        try {
            long keptAliveNs = System.nanoTime();
            while (true) {
                current.arm();
                boolean keepsAlive = System.nanoTime() - keptAliveNs > KEEP_ALIVE.toNanos();
                keptAliveNs = keepsAlive ? System.nanoTime() : keptAliveNs;
                if (!round(current, keepsAlive)) {
                    return;
                }
                current.await(TICK);
            }
        } catch (VerbsException failure) {
            synchronized (lock) {
                drop(current, failure.reason());
            }
        }
    }

    private boolean round(RcConnection current, boolean keepsAlive) {
        synchronized (lock) {
            // The state is read before the poll, so that every status that came before the end is seen.
            boolean hasEnded = current.equals(connection) && current.hasEnded();
            while (current.equals(connection) && current.poll(positions::onStatus) > 0) {
                lock.notifyAll();
            }
            flush(keepsAlive && current.isIdle());
            if (hasEnded || (positions.isOver() && current.isIdle())) {
                drop(current, "the peer has hung up");
            }
            return current.equals(connection);
        }
    }

    private void flush(boolean always) {
        try {
            if (connection != null) {
                positions.flush(connection, always);
            }
        } catch (VerbsException failure) {
            drop(connection, failure.reason());
        }
    }

    private void drop(@Nullable RcConnection failed, String why) {
        if (failed != null && failed.equals(connection)) {
            connection = null;
            brokenSinceNs = System.nanoTime();
            whyBroken = why;
            lock.notifyAll();
            failed.close();
        }
    }

    void finish(String reason) {
        synchronized (lock) {
            end = end == null ? reason : end;
            drop(connection, reason);
            lock.notifyAll();
        }
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        synchronized (lock) {
            requireOpen();
            while (target.hasRemaining() && positions.unread() == 0) {
                if (positions.peerHas(Status.FINISHED)) {
                    return -1;
                }
                requireAlive();
                awaitChange();
                requireOpen();
            }
            int count = positions.take(target);
            flush(false);
            return count;
        }
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        int count = source.remaining();
        do {
            synchronized (lock) {
                requireWritable();
                if (positions.room() == 0 && source.hasRemaining()) {
                    awaitChange();
                } else {
                    positions.put(source);
                    flush(false);
                }
            }
        } while (source.hasRemaining());
        return count;
    }

    @Override
    public void shutdownOutput() throws IOException {
        synchronized (lock) {
            requireOpen();
            positions.endings |= Status.FINISHED;
            flush(false);
            lock.notifyAll();
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (lock) {
            if (open) {
                open = false;
                positions.endings |= Status.FINISHED | Status.CLOSED;
                flush(false);
                lock.notifyAll();
                while (end == null) {
                    awaitChange();
                }
                if (!positions.isDelivered()) {
                    throw new IOException("not all that was written has arrived: " + end);
                }
            }
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Each caller has the loop.
    private void awaitChange() throws ClosedByInterruptException {
        try {
            lock.wait();
        } catch (InterruptedException _) {
            open = false;
            finish("the channel was interrupted");
            Thread.currentThread().interrupt();
            throw new ClosedByInterruptException();
        }
    }

    private void requireOpen() throws ClosedChannelException {
        if (!open) {
            throw new ClosedChannelException();
        }
    }

    private void requireAlive() throws IOException {
        if (end != null) {
            throw new IOException(end);
        }
    }

    private void requireWritable() throws IOException {
        if (positions.endings != 0 || !open) {
            throw new ClosedChannelException();
        }
        if (positions.peerHas(Status.CLOSED)) {
            throw new IOException("the peer has closed the channel");
        }
        requireAlive();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public Device device() {
        return requireNonNull(device);
    }

    @Override
    public Gid peer() {
        return requireNonNull(peer);
    }
}
