package io.hotverbs.nio.way;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.internal.Daemons;
import io.hotverbs.nio.select.Observers;
import io.hotverbs.nio.way.Directory.Contact;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One connection on its way to verbs. TCP comes first, so that it fails as soon as it would without Hotverbs, and in the same way. */
public final class Attempt {
    /** Is empty if the connection stays on TCP. */
    public final CompletableFuture<Optional<Detour>> outcome = new CompletableFuture<>();

    private final Switchboard switchboard;
    private final SocketChannel tcp;
    private final @Nullable Contact local;

    /** Whoever sets this decides the outcome. Once the offer has been sent, only the server's answer can. */
    private final AtomicBoolean isClaimed = new AtomicBoolean();

    private volatile @Nullable Path announcement;

    /** {@code local} is null for a server on another host. */
    Attempt(Switchboard switchboard, SocketChannel tcp, @Nullable Contact local) {
        this.switchboard = switchboard;
        this.tcp = tcp;
        this.local = local;
    }

    void start(InetSocketAddress server) throws IOException {
        try {
            tcp.configureBlocking(false);
            announce();
            var _ = tcp.connect(server);
        } catch (IOException | RuntimeException failure) {
            withdraw();
            throw failure;
        }
        awaitTcp();
    }

    /** Without an announcement an offer can still succeed, if it comes before the server's program accepts. */
    private void announce() {
        try {
            if (local != null) {
                if (tcp.getLocalAddress() == null) {
                    tcp.bind(null);
                }
                announcement = switchboard
                        .directory
                        .orElseThrow()
                        .announce(tcp.socket().getLocalPort(), local);
            }
        } catch (IOException _) {
            // Connecting reports whatever also stands in its way.
        }
    }

    private void withdraw() {
        Path entry = announcement;
        if (entry != null && local != null) {
            switchboard.directory.orElseThrow().remove(entry, local);
        }
    }

    private void awaitTcp() {
        try {
            if (tcp.finishConnect()) {
                Daemons.startInCrowd("hotverbs-nio-offer", this::offer);
                var timer = switchboard.serveLater(this::settleForTcp, switchboard.settings.offerTimeout());
                var _ = outcome.whenComplete((_, _) -> timer.cancel());
            } else {
                switchboard.watcher.watch(tcp, SelectionKey.OP_CONNECT, this::awaitTcp);
            }
        } catch (IOException | OutOfMemoryError failure) {
            if (claim()) {
                fail(failure);
            }
        }
    }

    private boolean claim() {
        return !isClaimed.getAndSet(true);
    }

    /** Has a connection that TCP has made stay there, unless its offer has been sent. */
    public void settleForTcp() {
        if (tcp.isConnected() && claim()) {
            stay(new StaysOnTcp(Reason.TOO_SLOW, ""));
        }
    }

    /** Ends it, unless its offer has been sent. */
    public void cancel() {
        if (claim()) {
            fail(new AsynchronousCloseException());
        }
    }

    private void stay(StaysOnTcp why) {
        withdraw();
        switchboard.watcher.forget(tcp);
        switchboard.tally.onTcp(tcp, why.reason, why.getMessage());
        outcome.complete(Optional.empty());
    }

    private void fail(Throwable failure) {
        withdraw();
        switchboard.watcher.forget(tcp);
        outcome.completeExceptionally(failure);
    }

    private void offer() {
        Offer offer =
                Offer.of(tcp.socket().getLocalSocketAddress(), tcp.socket().getRemoteSocketAddress());
        try {
            VerbsChannel channel = switchboard.sender.dial(offer, local);
            if (claim()) {
                send(offer, channel);
            } else {
                channel.abort();
            }
        } catch (StaysOnTcp | RuntimeException | OutOfMemoryError failure) {
            if (claim()) {
                stay(failure instanceof StaysOnTcp why ? why : new StaysOnTcp(Reason.UNREACHABLE, failure));
            }
        }
    }

    private void send(Offer offer, VerbsChannel channel) {
        try {
            Detour detour = Detour.begin(switchboard, tcp, channel, readEarly((int) ask(offer, channel)));
            withdraw();
            outcome.complete(Optional.of(detour));
        } catch (StaysOnTcp why) {
            channel.abort();
            stay(why);
        } catch (IOException | RuntimeException | Error failure) {
            channel.abort();
            fail(failure);
        }
    }

    /** If a server has taken the offer but its answer is lost, it finds the channel reset, and so its connection too. */
    private static long ask(Offer offer, VerbsChannel channel) throws StaysOnTcp {
        try {
            offer.writeTo(channel.setReadTimeout(Switchboard.TIME_TO_SPEAK));
            long answer = Offer.readAnswer(channel);
            if (answer == Offer.DECLINED) {
                throw new StaysOnTcp(Reason.DECLINED, "it does not have the connection, or has begun to end it");
            }
            return answer;
        } catch (IOException failure) {
            throw new StaysOnTcp(Reason.DECLINED, failure);
        }
    }

    private ByteBuffer readEarly(int length) throws IOException {
        ByteBuffer early = ByteBuffer.allocate(length);
        long heardNs = System.nanoTime();
        while (early.hasRemaining()) {
            int count = tcp.read(early);
            long leftNs = Switchboard.TIME_TO_SPEAK.toNanos() - (System.nanoTime() - heardNs);
            if (count > 0) {
                heardNs = System.nanoTime();
            } else if (count == 0 && leftNs > 0) {
                new Observers().beginWait(tcp, SelectionKey.OP_READ).await(leftNs);
            } else {
                throw new ConnectException("the server's first " + length + " bytes have not come");
            }
        }
        return early.flip();
    }
}
