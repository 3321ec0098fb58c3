package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.VerbsException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One side of a connection, as an application sees it and waits for it. A subclass speaks the protocol. The state and the
 * timer change only on the {@link CmThread}.
 */
public abstract class AbstractCmId implements Connection {
    protected final CmThread thread;
    protected volatile byte[] peerData = {};
    protected volatile int rejectReason;

    /** Null on the passive side until the application has accepted. */
    protected volatile @Nullable QueuePair pair;

    private final Gid peer;
    private final CountDownLatch settled = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile ConnectionState state = ConnectionState.CONNECTING;

    /** Why the connection was never established. */
    private volatile @Nullable VerbsException failure;

    private Future<?> timer = CompletableFuture.completedFuture(true);

    protected AbstractCmId(CmThread thread, Gid peer) {
        this.thread = thread;
        this.peer = peer;
    }

    /** Disconnects, or gives up connecting. This is {@link #close} on the CM's thread. */
    protected abstract void disconnectNow();

    /** Names the peer in an error message, such as "192.0.2.7 port 7174". */
    protected String describePeer() {
        return peer.toString();
    }

    /** Called once, just before the state leaves CONNECTING. */
    protected void onSettled() {}

    /** Called once, just before the final state. */
    protected void onEnded() {}

    protected final boolean isConnecting() {
        return state == ConnectionState.CONNECTING;
    }

    protected final boolean hasEnded() {
        return ended.getCount() == 0;
    }

    /** Starts the one timer, in place of any that is running. */
    protected final void startTimer(Duration time, Runnable onTimeout) {
        stopTimer();
        timer = thread.after(time, onTimeout);
    }

    protected final void stopTimer() {
        timer.cancel(false);
    }

    protected final void establish() {
        moveTo(ConnectionState.ESTABLISHED);
    }

    /** Ends a connection that is still connecting in {@code outcome} and with an error. Any other is just disconnected. */
    protected final void abort(ConnectionState outcome, Errno errno, String why) {
        if (isConnecting()) {
            failure = new VerbsException(errno, "cannot connect to " + describePeer() + ": " + why);
        }
        end(isConnecting() ? outcome : ConnectionState.DISCONNECTED);
    }

    protected final void end(ConnectionState outcome) {
        if (!hasEnded()) {
            onEnded();
            moveTo(outcome);
            ended.countDown();
        }
    }

    private void moveTo(ConnectionState next) {
        stopTimer();
        if (isConnecting()) {
            onSettled();
        }
        state = next;
        settled.countDown();
    }

    @Override
    public final Gid peer() {
        return peer;
    }

    @Override
    public final ConnectionState state() {
        return state;
    }

    @Override
    public final Connection awaitEstablished() throws InterruptedException {
        settled.await();
        VerbsException cause = failure;
        if (cause != null) {
            throw new VerbsException(cause.errno(), cause.reason());
        }
        return this;
    }

    @Override
    public final byte[] privateData() {
        return peerData.clone();
    }

    @Override
    public final int rejectReason() {
        return rejectReason;
    }

    @Override
    public final void disconnect() {
        close();
    }

    @Override
    public final boolean awaitEnd(Duration limit) throws InterruptedException {
        return ended.await(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
    }

    @Override
    public final void close() {
        thread.later(this::disconnectNow);
    }
}
