package io.hotverbs.nio.socket;

import io.hotverbs.nio.select.Observers;
import io.hotverbs.nio.way.Attempt;
import io.hotverbs.nio.way.Detour;
import io.hotverbs.nio.way.OfferSender;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Connects a channel. If there is an offer, the connection counts as pending until that has been answered. */
final class Connector {
    private final SocketChannel tcp;
    private final OfferSender sender;
    private final Observers observers;
    private final Consumer<Detour> onDetour;
    private final CountDownLatch mayFinish = new CountDownLatch(1);

    /** Not null from its start until its outcome has been taken. */
    private volatile @Nullable Attempt attempt;

    private volatile boolean isConnected;
    private boolean isAbandoned;

    Connector(SocketChannel tcp, OfferSender sender, Observers observers, Consumer<Detour> onDetour) {
        this.tcp = tcp;
        this.sender = sender;
        this.observers = observers;
        this.onDetour = onDetour;
        isConnected = tcp.isConnected();
    }

    /** One thread at a time calls this and {@link #finish}. */
    boolean connect(SocketAddress remote, long timeoutNs) throws IOException {
        if (!(remote instanceof InetSocketAddress server) || server.isUnresolved()) {
            // The JDK's channel has the right complaint.
            return tcp.connect(remote);
        } else if (isConnected) {
            throw new AlreadyConnectedException();
        } else if (isPending()) {
            throw new ConnectionPendingException();
        } else if (timeoutNs != Flow.NO_WAIT) {
            Waits.requireNoInterrupt();
        }
        if (tryOffer(server)) {
            return timeoutNs != Flow.NO_WAIT && finish(timeoutNs);
        }
        TcpFlow.prepare(tcp, timeoutNs != Flow.NO_WAIT);
        if (timeoutNs == Flow.NO_WAIT || timeoutNs == Flow.FOREVER) {
            return onPlainStep(tcp.connect(server));
        }
        tcp.socket().connect(server, (int) TimeUnit.NANOSECONDS.toMillis(timeoutNs));
        return onPlainStep(true);
    }

    private synchronized boolean tryOffer(InetSocketAddress server) throws IOException {
        Attempt begun = isAbandoned ? null : sender.tryConnect(tcp, server);
        if (begun != null) {
            attempt = begun;
            observers.tell();
            var _ = begun.outcome.whenComplete((_, _) -> {
                mayFinish.countDown();
                observers.tell();
            });
        }
        return begun != null;
    }

    private boolean onPlainStep(boolean isDone) {
        if (isDone && !isConnected) {
            isConnected = true;
            sender.onConnectedPlainly(tcp);
        }
        return isDone;
    }

    boolean finish(long timeoutNs) throws IOException {
        Attempt pending = attempt;
        if (pending == null) {
            TcpFlow.prepare(tcp, timeoutNs != Flow.NO_WAIT);
            return isConnected || onPlainStep(tcp.finishConnect());
        } else if (timeoutNs == Flow.NO_WAIT && !canFinish()) {
            return false;
        }
        // What TCP has done in time must not fail for the offer's sake, so that gets only half of the time.
        long startNs = Waits.start(timeoutNs);
        if (!canFinish() && !await(timeoutNs / 2)) {
            pending.settleForTcp();
        }
        while (!canFinish() && !await(Waits.timeLeft(startNs, timeoutNs, "Connect"))) {
            pending.settleForTcp();
        }
        takeOutcome(pending);
        observers.tell();
        return true;
    }

    private boolean await(long timeoutNs) throws IOException {
        try {
            return mayFinish.await(timeoutNs, TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new ClosedByInterruptException();
        }
    }

    private synchronized void takeOutcome(Attempt done) throws IOException {
        if (isAbandoned) {
            throw new AsynchronousCloseException();
        }
        try {
            done.outcome.join().ifPresent(onDetour);
        } catch (CompletionException wrapper) {
            Throwable failure = wrapper.getCause();
            throw failure instanceof IOException cause
                    ? cause
                    : (IOException) new ConnectException(String.valueOf(failure)).initCause(failure);
        }
        isConnected = true;
        attempt = null;
    }

    /** Gives up, because the channel is being closed. An offer that has been sent must be answered first, or the server would see a reset. */
    synchronized CompletableFuture<?> abandon() {
        isAbandoned = true;
        mayFinish.countDown();
        Attempt pending = attempt;
        if (pending == null) {
            return CompletableFuture.completedFuture(true);
        }
        pending.cancel();
        return pending.outcome.exceptionally(_ -> Optional.empty()).thenAccept(detour -> detour.ifPresent(onDetour));
    }

    boolean isConnected() {
        return isConnected;
    }

    boolean isPending() {
        return isOffering() || tcp.isConnectionPending();
    }

    boolean isOffering() {
        return attempt != null;
    }

    boolean canFinish() {
        return mayFinish.getCount() == 0;
    }
}
