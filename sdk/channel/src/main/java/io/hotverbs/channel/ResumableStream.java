package io.hotverbs.channel;

import static java.util.Objects.requireNonNull;

import io.hotverbs.channel.internal.Daemons;
import io.hotverbs.channel.protocol.ByteStream;
import io.hotverbs.channel.protocol.Greeting;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.ChannelCounts;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A stream with the connection that carries it for now, the threads that wait for it, and its resuming. Its monitor guards all of
 * that. It has a thread only while it has no connection.
 */
final class ResumableStream {
    /** How soon resuming is tried again. */
    private static final long RETRY_NS = 100_000_000;
    /** A server cannot probe a client that has not spoken yet, so it gives up such a connection after this long. */
    private static final long FIRST_WORD_NS = 30_000_000_000L;

    /** What differs between a client's stream and a server's. */
    interface Side {
        /** Tries once to get a new connection {@linkplain #attach attached}. It throws if no later attempt can work. */
        void reconnect(ResumableStream stream) throws IOException, InterruptedException;

        /** Runs under the stream's lock when its first connection works in both directions. */
        default void onEstablished(ResumableStream stream) {}

        /** Runs once, under the stream's lock, when it needs no connection any more. */
        void onEnd(ResumableStream stream);
    }

    /** Hears of what happens to a stream, under its lock. */
    interface Observer {
        void onChanged();

        /** The stream has joined a hub, if {@code change} is 1, or left it, if that is -1. */
        default void onHub(Hub hub, int change) {}
    }

    final ByteStream bytes;

    private final Side side;
    private final Duration patience;
    private final List<Waiter> waiters = new ArrayList<>(2);
    private final List<Observer> observers = new ArrayList<>(2);
    private volatile @Nullable Carrier carrier;
    private volatile @Nullable Route route;
    private boolean isAttached;
    private long attachedNs;
    private boolean isEstablished;
    private boolean isResuming;

    /** Why the stream is not moving, or null. It stays set on a new connection until that has delivered something. */
    private @Nullable String trouble;

    private long troubleSinceNs;

    /** Why nothing more will be sent or received, or null while the stream lives. */
    private @Nullable String end;

    /** The two ends of the present connection, or of the last one. */
    record Route(Device device, Gid local, Gid peer) {}

    ResumableStream(ByteStream bytes, Side side, Duration patience) {
        this.bytes = bytes;
        this.side = side;
        this.patience = patience;
    }

    Route route() {
        return requireNonNull(route);
    }

    @Nullable
    String end() {
        return end;
    }

    /** Takes a connection that is about to be made in place of any other, and returns the greeting for it. */
    synchronized Greeting greet(Carrier next, int presencePort) {
        if (end != null) {
            next.close(next.connection::close);
            throw new VerbsException(Errno.ENOENT, end);
        }
        if (isAttached) {
            noteTrouble("the peer has connected anew");
        }
        dropCarrier();
        carrier = next;
        observers.forEach(observer -> observer.onHub(next.hub, 1));
        return bytes.greet(next.connection, presencePort);
    }

    /** Has a connection's CM id closed with it, which is now if it has been dropped already. */
    synchronized void own(Carrier next, Connection cmId) {
        next.cmId = cmId;
        if (!next.equals(carrier)) {
            cmId.close();
        }
    }

    synchronized void attach(Carrier next, Greeting peers, boolean isClient) {
        if (!next.equals(carrier)) {
            throw new VerbsException(Errno.ENOENT, "the connection has failed at once");
        }
        Device device = next.hub.shared.device;
        long deliveredBefore = bytes.delivered();
        bytes.attach(peers, isClient);
        if (bytes.delivered() > deliveredBefore) {
            troubleSinceNs = System.nanoTime();
        }
        countAttachment(ChannelCounts.of(device));
        route = new Route(device, device.gid(), requireNonNull(next.cmId).peer());
        isAttached = true;
        attachedNs = System.nanoTime();
        Waiter.signalAll(onChanged());
        next.hub.attend();
    }

    private void countAttachment(ChannelCounts counts) {
        (route == null ? counts.opened : counts.resumed).incrementAndGet();
        counts.open.incrementAndGet();
        countLeaving();
    }

    private void countLeaving() {
        Route last = route;
        if (last != null) {
            ChannelCounts.of(last.device()).open.decrementAndGet();
        }
    }

    void onCompletion(Carrier from, Completion completion) {
        Waiter ready;
        synchronized (this) {
            if (!from.equals(carrier)) {
                return;
            }
            try {
                bytes.onCompletion(completion);
            } catch (VerbsException failure) {
                onBroken(from, failure.reason());
            } catch (RuntimeException | OutOfMemoryError failure) {
                onBroken(from, failure.toString());
            }
            ready = onChanged();
        }
        Waiter.signalAll(ready);
    }

    synchronized void onTick(Carrier from, boolean probes) {
        if (from.equals(carrier) && isAttached && !endIfOutOfPatience()) {
            if (probes) {
                bytes.probe();
            }
            flush();
            if (!bytes.isUp() && System.nanoTime() - attachedNs > FIRST_WORD_NS) {
                onBroken(from, "the client has not spoken");
            }
        }
    }

    /** A connection that is still being dialled is left to the {@link Dialler}, which needs to know why it has ended. */
    synchronized void onHungUp(Carrier from) {
        if (isAttached) {
            onBroken(from, "the peer has hung up");
        }
    }

    /** Posts what is due. The caller holds the lock. */
    void flush() {
        try {
            bytes.flush();
        } catch (VerbsException failure) {
            onBroken(requireNonNull(carrier), failure.reason());
        }
    }

    /** Drops a connection, unless that has been done, and sees to a new one. */
    synchronized void onBroken(Carrier failed, String why) {
        if (!failed.equals(carrier)) {
            return;
        }
        if (isAttached) {
            noteTrouble(why);
        }
        boolean wasAttached = isAttached;
        dropCarrier();
        if (wasAttached && !bytes.isOver()) {
            failed.hub.shared.suspect(route().peer());
        }
        if (route != null && !bytes.isOver() && !endIfOutOfPatience() && !isResuming) {
            startResuming();
        }
        Waiter.signalAll(onChanged());
    }

    private void noteTrouble(String why) {
        troubleSinceNs = trouble == null ? System.nanoTime() : troubleSinceNs;
        trouble = why;
    }

    private void startResuming() {
        try {
            Daemons.startInCrowd("hotverbs-channel-resume", this::resume);
            isResuming = true;
        } catch (OutOfMemoryError noThread) {
            finish("the connection to " + route().peer() + " was lost, and no thread can be started to resume it");
        }
    }

    private void dropCarrier() {
        Carrier old = carrier;
        carrier = null;
        isAttached = false;
        if (old != null) {
            observers.forEach(observer -> observer.onHub(old.hub, -1));
            old.close(bytes::detach);
        }
    }

    synchronized Duration patienceLeft() {
        Duration left = trouble == null ? patience : patience.minusNanos(System.nanoTime() - troubleSinceNs);
        return left.isNegative() ? Duration.ZERO : left;
    }

    private boolean endIfOutOfPatience() {
        if (trouble != null && patienceLeft().isZero()) {
            String time = patience.toMillisPart() == 0 ? patience.toSeconds() + " s" : patience.toMillis() + " ms";
            finish("the connection to " + route().peer() + " was lost"
                    + (patience.isZero() ? "" : ", and not resumed in " + time) + ": " + trouble);
        }
        return end != null;
    }

    private void resume() {
        try {
            // A path that breaks each new connection at once must not be dialled without a pause.
            while (needsConnection()) {
                side.reconnect(this);
                pause();
            }
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError failure) {
            synchronized (this) {
                isResuming = false;
                if (!isAttached) {
                    finish("the connection to " + route().peer() + " was lost: " + Reasons.of(failure));
                }
            }
        }
    }

    private synchronized boolean needsConnection() {
        isResuming = !isAttached && !endIfOutOfPatience();
        return isResuming;
    }

    private synchronized void pause() throws InterruptedException {
        long untilNs = System.nanoTime() + RETRY_NS;
        while (end == null && System.nanoTime() - untilNs < 0) {
            TimeUnit.NANOSECONDS.timedWait(this, untilNs - System.nanoTime());
        }
    }

    /** Breaks the stream off. The peer is told in the background, if that is possible. */
    synchronized void reset(String why) {
        if (end == null && bytes.reset()) {
            noteTrouble(why);
            flush();
            attend();
            Waiter.signalAll(onChanged());
        } else {
            finish(why);
        }
    }

    synchronized void finish(String reason) {
        try {
            if (end == null) {
                end = reason;
                countLeaving();
                dropCarrier();
                side.onEnd(this);
                notifyAll();
                bytes.free();
            }
        } finally {
            // Freeing moves what is unread to the heap, which may be full.
            Waiter.signalAll(onChanged());
        }
    }

    /** Draws the consequences of a change, under the lock. Returns the waiters that must be signalled. */
    @Nullable
    Waiter onChanged() {
        if (!isEstablished && bytes.isUp()) {
            isEstablished = true;
            side.onEstablished(this);
        }
        if (bytes.isProven() && !bytes.isReset()) {
            trouble = null;
        }
        if (end == null && bytes.isOver()) {
            finish(bytes.hasPeerReset() ? "the peer has reset the channel" : "the peer has closed the channel");
        }
        updateHealth();
        Hub hub = hub();
        Waiter ready = null;
        for (int i = waiters.size() - 1; i >= 0; i--) {
            Waiter waiter = waiters.get(i);
            if (waiter.isReady.getAsBoolean() || !Objects.equals(waiter.hub, hub)) {
                waiters.remove(i).next = ready;
                ready = waiter;
            }
        }
        for (int i = 0; i < observers.size(); i++) {
            observers.get(i).onChanged();
        }
        return ready;
    }

    private @Nullable Hub hub() {
        Carrier current = carrier;
        return current == null ? null : current.hub;
    }

    private void updateHealth() {
        Carrier current = carrier;
        boolean isWell = trouble == null && bytes.isUp() && !bytes.isHeldUp();
        if (current != null && current.isWell != isWell) {
            current.isWell = isWell;
        }
    }

    synchronized void addObserver(Observer observer) {
        observers.add(observer);
        Hub hub = hub();
        if (hub != null) {
            observer.onHub(hub, 1);
        }
        observer.onChanged();
    }

    synchronized void removeObserver(Observer observer) {
        Hub hub = hub();
        if (observers.remove(observer) && hub != null) {
            observer.onHub(hub, -1);
        }
    }

    /** Ends it after a last look for what has arrived. The caller must not hold the lock. */
    void drainAndFinish(String reason) {
        Hub hub = hub();
        if (hub != null) {
            hub.drain();
        }
        finish(reason);
    }

    /** Takes completions without waiting. The caller must not hold the lock. */
    void poll() {
        Hub hub = hub();
        if (hub != null) {
            hub.poll();
        }
    }

    /** Makes sure that the stream goes on soon, although this thread will not wait for it. */
    void attend() {
        updateHealth();
        Hub hub = hub();
        if (hub != null) {
            hub.attend();
        }
    }

    /** Waits for a condition, which is tested under the lock. It may return early. The caller must not hold the lock. */
    void await(BooleanSupplier isReady, long timeoutNs) throws InterruptedException {
        Waiter waiter;
        synchronized (this) {
            if (isReady.getAsBoolean()) {
                return;
            }
            waiter = new Waiter(isReady, hub());
            waiters.add(waiter);
        }
        try {
            waiter.await(timeoutNs);
        } finally {
            if (!waiter.isSignalled) {
                synchronized (this) {
                    waiters.remove(waiter);
                }
            }
        }
    }
}
