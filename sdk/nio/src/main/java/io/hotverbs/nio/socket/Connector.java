package io.hotverbs.nio.socket;

import io.hotverbs.nio.select.Observers;
import io.hotverbs.nio.way.Detour;
import io.hotverbs.nio.way.OfferSender;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Connects a channel. If there is an offer, the connection counts as pending until that has been answered. */
final class Connector {
    private final SocketChannel tcp;
    private final OfferSender sender;
    private final Observers observers;
    private final Consumer<Detour> onDetour;

    /** Not null from the start of an offer until its outcome has been taken. */
    private volatile @Nullable CompletableFuture<Optional<Detour>> offer;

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
        new TcpFlow(tcp).prepare(timeoutNs != Flow.NO_WAIT);
        if (timeoutNs == Flow.NO_WAIT || timeoutNs == Flow.FOREVER) {
            return onPlainStep(tcp.connect(server));
        }
        tcp.socket().connect(server, (int) TimeUnit.NANOSECONDS.toMillis(timeoutNs));
        return onPlainStep(true);
    }

    private synchronized boolean tryOffer(InetSocketAddress server) throws IOException {
        CompletableFuture<Optional<Detour>> begun = isAbandoned ? null : sender.tryConnect(tcp, server);
        if (begun != null) {
            offer = begun;
            observers.tell();
            var _ = begun.whenComplete((_, _) -> observers.tell());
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
        CompletableFuture<Optional<Detour>> pending = offer;
        if (pending == null) {
            new TcpFlow(tcp).prepare(timeoutNs != Flow.NO_WAIT);
            return isConnected || onPlainStep(tcp.finishConnect());
        } else if (timeoutNs == Flow.NO_WAIT && !pending.isDone()) {
            return false;
        }
        Optional<Detour> detour = await(pending, timeoutNs);
        synchronized (this) {
            if (isAbandoned) {
                throw new AsynchronousCloseException();
            }
            detour.ifPresent(onDetour);
            isConnected = true;
            offer = null;
        }
        observers.tell();
        return true;
    }

    private static Optional<Detour> await(CompletableFuture<Optional<Detour>> pending, long timeoutNs)
            throws IOException {
        long startNs = Waits.start(timeoutNs);
        while (true) {
            try {
                return pending.get(
                        pending.isDone() ? 0 : Waits.timeLeft(startNs, timeoutNs, "Connect"), TimeUnit.NANOSECONDS);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            } catch (TimeoutException _) {
                // The next round says so.
            } catch (CancellationException _) {
                throw new AsynchronousCloseException();
            } catch (ExecutionException failure) {
                throw failure.getCause() instanceof IOException cause
                        ? cause
                        : (IOException)
                                new ConnectException(String.valueOf(failure.getCause())).initCause(failure.getCause());
            }
        }
    }

    /** Gives up an offer, because the channel is being closed. */
    synchronized void abandon() {
        isAbandoned = true;
        CompletableFuture<Optional<Detour>> pending = offer;
        if (pending != null && !pending.cancel(false) && !pending.isCompletedExceptionally()) {
            pending.join().ifPresent(onDetour);
        }
    }

    boolean isConnected() {
        return isConnected;
    }

    boolean isPending() {
        return isOffering() || tcp.isConnectionPending();
    }

    boolean isOffering() {
        return offer != null;
    }

    boolean canFinish() {
        CompletableFuture<Optional<Detour>> pending = offer;
        return pending != null && pending.isDone();
    }
}
