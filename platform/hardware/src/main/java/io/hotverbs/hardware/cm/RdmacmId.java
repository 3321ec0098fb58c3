package io.hotverbs.hardware.cm;

import io.hotverbs.hardware.ffi.Errnos;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.VerbsException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the two sides of a connection have in common. Its state changes only on the channel's thread. */
abstract sealed class RdmacmId implements Connection permits ActiveRdmacmId, PassiveRdmacmId {
    private static final int NO_LISTENER = 8;

    final EventChannel channel;
    final EventChannel.NativeId id;
    volatile byte[] peerData = {};
    volatile @Nullable QueuePair pair;

    private final Gid peer;
    private final CompletableFuture<Optional<VerbsException>> settled = new CompletableFuture<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile ConnectionState state = ConnectionState.CONNECTING;
    private volatile int rejectReason;
    private Future<?> timer = CompletableFuture.completedFuture(true);

    RdmacmId(EventChannel channel, EventChannel.NativeId id, Gid peer) {
        this.channel = channel;
        this.id = id;
        this.peer = peer;
    }

    /** Takes an event that leads towards an established connection. */
    abstract void onSetUp(CmEvent event);

    /** Returns the call for a message, such as "192.0.2.7 port 7174". */
    abstract String describe();

    /** Returns whether this side has told the peer that it agrees. */
    abstract boolean hasAgreed();

    final void onEvent(CmEvent event) {
        switch (event.kind()) {
            case ADDR_ERROR, ROUTE_ERROR ->
                fail(
                        ConnectionState.UNREACHABLE,
                        Errno.EHOSTUNREACH,
                        "there is no way to it: " + Errnos.describe(-event.status()));
            case UNREACHABLE -> fail(ConnectionState.UNREACHABLE, Errno.ETIMEDOUT, "it does not answer");
            case REJECTED -> onRejection(event);
            case CONNECT_ERROR, DISCONNECTED, DEVICE_REMOVAL ->
                fail(ConnectionState.DISCONNECTED, Errno.ECONNABORTED, "Linux reports " + event.kind());
            default -> step(() -> onSetUp(event));
        }
    }

    /** Makes a step of connecting, and gives up if it is refused. */
    final void step(Runnable action) {
        try {
            if (state == ConnectionState.CONNECTING) {
                action.run();
            }
        } catch (VerbsException refusal) {
            fail(ConnectionState.DISCONNECTED, refusal.errno(), refusal.reason());
        }
    }

    private void onRejection(CmEvent event) {
        if (state == ConnectionState.CONNECTING) {
            rejectReason = event.status();
            peerData = event.privateData();
        }
        if (event.status() == NO_LISTENER) {
            fail(ConnectionState.NO_LISTENER, Errno.ECONNREFUSED, "nobody listens there");
        } else {
            fail(ConnectionState.REJECTED, Errno.ECONNABORTED, "it has refused, with the reason " + event.status());
        }
    }

    final void expireIn(Duration time) {
        timer.cancel(false);
        timer = channel.after(
                time,
                () -> step(() -> fail(
                        ConnectionState.UNREACHABLE,
                        Errno.ETIMEDOUT,
                        "there was no answer for " + time.toMillis() + " ms")));
    }

    /** Takes the pair to RTS on the path that Linux has agreed with the peer. */
    final void connect(QueuePair chosen, QueuePairAttributes own) {
        QueuePairAttributes terms = id.use(address -> ConnParams.agreed(address, own));
        chosen.connect(
                new Endpoint(
                        terms.get(QueuePairAttribute.AV),
                        terms.get(QueuePairAttribute.DEST_QPN),
                        terms.get(QueuePairAttribute.RQ_PSN),
                        terms.get(QueuePairAttribute.PATH_MTU)),
                terms);
    }

    final void establish() {
        timer.cancel(false);
        state = ConnectionState.ESTABLISHED;
        settled.complete(Optional.empty());
    }

    /** Destroying the id makes Linux tell the peer whatever is still to be said. */
    final void fail(ConnectionState outcome, Errno errno, String why) {
        id.destroy();
        end(outcome, errno, why);
    }

    private void end(ConnectionState outcome, Errno errno, String why) {
        if (ended.getCount() > 0) {
            timer.cancel(false);
            state = state == ConnectionState.CONNECTING ? outcome : ConnectionState.DISCONNECTED;
            settled.complete(Optional.of(new VerbsException(errno, "cannot connect to " + describe() + ": " + why)));
            ended.countDown();
        }
    }

    final void whenSettled(Runnable action) {
        var _ = settled.thenRun(action);
    }

    /** Linux repeats its request to disconnect only while the id exists, so that stays until the outcome is reported. */
    private void disconnectNow() {
        if (ended.getCount() > 0) {
            try {
                if (hasAgreed()) {
                    id.run(Rdmacm.DISCONNECT);
                } else {
                    id.destroy();
                }
            } catch (VerbsException tooEarly) {
                id.destroy();
            }
            end(ConnectionState.DISCONNECTED, Errno.ECONNABORTED, "this side has given up");
        }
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
        try {
            settled.get().ifPresent(cause -> {
                throw new VerbsException(cause.errno(), cause.reason());
            });
            return this;
        } catch (ExecutionException impossible) {
            throw new AssertionError(impossible);
        }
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
        channel.later(this::disconnectNow);
    }
}
