package io.hotverbs.fabric.cm;

import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.cm.CmField;
import io.hotverbs.wire.cm.CmKind;
import io.hotverbs.wire.cm.CmMessage;
import io.hotverbs.wire.cm.Rejection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the two sides of a connection have in common. But for the public methods, it runs on its cm's thread. */
abstract sealed class CmId implements Connection permits PassiveCmId, ActiveCmId {

    private static final Duration FIRST_WAIT = Duration.ofMillis(100);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);
    private static final int ABOUT_NEITHER_REQ_NOR_REP = 2;

    final SoftCm cm;
    final Route route;

    int id;

    /** 0 until the peer has answered. */
    int peerId;

    int peerQueuePair;
    long transaction;
    volatile byte[] peerData = {};
    volatile Duration timeout = ConnectionOptions.DEFAULT.timeout();
    volatile @Nullable QueuePair pair;

    private final CountDownLatch settled = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile ConnectionState state = ConnectionState.CONNECTING;
    private volatile int rejectReason;

    /** Why it was never established. */
    private volatile @Nullable VerbsException failure;

    private Future<?> timer = CompletableFuture.completedFuture(true);

    CmId(SoftCm cm, Route route) {
        this.cm = cm;
        this.route = route;
    }

    /** Takes a REQ, REP or RTU. */
    abstract void onSetUp(CmMessage message);

    /** Returns the peer for a message, such as "192.0.2.7 port 7174". */
    abstract String describePeer();

    /** Called once, when it is no longer connecting. */
    void onSettled() {}

    /** Called once, when it is in its final state. */
    void onEnded() {}

    final boolean isFrom(SoftCm.Origin origin) {
        return origin.peer().equals(peer()) && (peerId == 0 || origin.id() == peerId);
    }

    final boolean isConnecting() {
        return state == ConnectionState.CONNECTING;
    }

    final void onMessage(CmMessage message) {
        switch (message.kind()) {
            case REQ, REP, RTU -> onSetUp(message);
            case REJ -> onRejection(message);
            case DREQ -> onDisconnectRequest(message);
            case DREP -> {
                if (state == ConnectionState.DISCONNECTED) {
                    forget();
                }
            }
            // The deadline is this side's own, whatever time the peer asks for.
            case MRA -> {}
        }
    }

    void onRejection(CmMessage rejection) {
        if (isConnecting()) {
            rejectReason = rejection.get(CmField.REJ_REASON);
            peerData = rejection.privateData();
            boolean unheard = rejectReason == Rejection.NO_LISTENER;
            fail(
                    unheard ? ConnectionState.NO_LISTENER : ConnectionState.REJECTED,
                    unheard ? Errno.ECONNREFUSED : Errno.ECONNABORTED,
                    Rejection.describe(rejectReason));
        } else {
            end(ConnectionState.DISCONNECTED);
            forget();
        }
    }

    /** Only a peer that took the connection for established would ask this, so its RTU was lost. */
    private void onDisconnectRequest(CmMessage request) {
        if (pair != null && peerId != 0) {
            end(ConnectionState.DISCONNECTED);
            send(CmMessages.answer(CmKind.DREP, request));
            forget();
        }
    }

    final void onPeerLost() {
        if (isConnecting()) {
            fail(ConnectionState.UNREACHABLE, Errno.ETIMEDOUT, "its card is gone");
        } else {
            end(ConnectionState.DISCONNECTED);
            forget();
        }
    }

    final CmMessage newMessage(CmKind kind) {
        return new CmMessage(kind, transaction).set(CmField.SENDER_ID, id).set(CmField.RECEIVER_ID, peerId);
    }

    final void send(CmMessage message) {
        cm.gsi.send(route, message);
    }

    /** Sends a message at growing intervals, until another takes its place or the timeout is over. */
    final void repeat(CmMessage message, Runnable onTimeout) {
        repeat(message, FIRST_WAIT, timeout, onTimeout);
    }

    private void repeat(CmMessage message, Duration wait, Duration left, Runnable onTimeout) {
        send(message);
        if (wait.compareTo(left) >= 0) {
            expireIn(left, onTimeout);
        } else {
            Duration next = Collections.min(List.of(wait.multipliedBy(2), LONGEST_WAIT));
            expireIn(wait, () -> repeat(message, next, left.minus(wait), onTimeout));
        }
    }

    final void expireIn(Duration time, Runnable onTimeout) {
        timer.cancel(false);
        timer = cm.after(time, onTimeout);
    }

    final void onUnanswered() {
        sayGivingUp();
        fail(ConnectionState.UNREACHABLE, Errno.ETIMEDOUT, "it has not answered for " + timeout.toMillis() + " ms");
    }

    /** Linux finds a call whose id this side may not know by the GUID. */
    private void sayGivingUp() {
        send(newMessage(CmKind.REJ)
                .set(CmField.REJ_MESSAGE, ABOUT_NEITHER_REQ_NOR_REP)
                .set(CmField.REJ_REASON, Rejection.TIMEOUT)
                .set(CmField.REJ_INFO_BYTES, Long.BYTES)
                .set(CmField.REJ_INFO, CmMessages.guidOf(cm.link.address())));
    }

    final void establish() {
        timer.cancel(false);
        moveTo(ConnectionState.ESTABLISHED);
    }

    final void fail(ConnectionState outcome, Errno errno, String why) {
        failure = new VerbsException(errno, "cannot connect to " + describePeer() + ": " + why);
        end(outcome);
        forget();
    }

    private void end(ConnectionState outcome) {
        if (ended.getCount() > 0) {
            onEnded();
            moveTo(outcome);
            ended.countDown();
        }
    }

    private void moveTo(ConnectionState next) {
        if (isConnecting()) {
            onSettled();
        }
        state = next;
        settled.countDown();
    }

    final void forget() {
        timer.cancel(false);
        cm.remove(id);
    }

    /** A side that has accepted may have been used already, so it disconnects though it has had no RTU. */
    final void disconnectNow() {
        if (state == ConnectionState.ESTABLISHED || (isConnecting() && pair != null && peerId != 0)) {
            end(ConnectionState.DISCONNECTED);
            transaction++;
            repeat(newMessage(CmKind.DREQ).set(CmField.DREQ_QUEUE_PAIR, peerQueuePair), this::forget);
        } else if (isConnecting()) {
            sayGivingUp();
            fail(ConnectionState.DISCONNECTED, Errno.ECONNABORTED, "this side has given up");
        }
    }

    @Override
    public final Gid peer() {
        return route.destination();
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
        cm.later(this::disconnectNow);
    }
}
