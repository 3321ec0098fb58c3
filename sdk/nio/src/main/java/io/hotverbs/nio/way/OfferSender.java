package io.hotverbs.nio.way;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.internal.Knock;
import io.hotverbs.nio.select.Observers;
import io.hotverbs.nio.way.Directory.Contact;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The client's side. It connects by TCP first, so that a connection fails as soon as it would without Hotverbs, and in the same way. */
public final class OfferSender {
    /** How long what has been learnt about a host's card is believed. */
    private static final Duration MEMORY = Duration.ofSeconds(60);

    /** Learning this is cheap, and the card may be about to come. */
    private static final Duration MEMORY_OF_ABSENCE = Duration.ofSeconds(2);

    private final Switchboard switchboard;

    /** Holds why a host cannot be reached, or nothing if it can. */
    private final Map<InetAddress, Optional<StaysOnTcp>> hosts = new ConcurrentHashMap<>();

    OfferSender(Switchboard switchboard) {
        this.switchboard = switchboard;
    }

    /**
     * Starts to connect, if the server may take an offer. Otherwise it returns null and leaves connecting to the caller. The result
     * is empty if the connection stays on TCP. A caller who closes {@code tcp} must cancel it.
     */
    public @Nullable CompletableFuture<Optional<Detour>> tryConnect(SocketChannel tcp, InetSocketAddress server)
            throws IOException {
        Contact local = switchboard
                .directory
                .flatMap(entries -> entries.findListener(server))
                .orElse(null);
        if (local == null
                && (!switchboard.settings.names(server.getAddress()) || Directory.isOwn(server.getAddress()))) {
            return null;
        }
        return new Attempt(tcp, local).start(server);
    }

    /** Counts a connection for which {@link #tryConnect} has returned null. */
    public void onConnectedPlainly(SocketChannel tcp) {
        InetAddress server = tcp.socket().getInetAddress();
        boolean isLocal =
                server.isLoopbackAddress() || server.equals(tcp.socket().getLocalAddress());
        switchboard.tally.onTcp(tcp, isLocal ? Reason.NO_LISTENER : Reason.OUTSIDE_SUBNETS);
    }

    private VerbsChannel dialLocal(Contact server) throws StaysOnTcp {
        try {
            return VerbsChannel.connect(switchboard.cards.shm(), server.card(), server.port(), Switchboard.OPTIONS);
        } catch (IOException | VerbsException failure) {
            throw new StaysOnTcp(Reason.UNREACHABLE, failure);
        }
    }

    /** A host without a card keeps silent, so it is asked in a way that its kernel answers, and its silence is remembered. */
    private VerbsChannel dialRemote(Offer offer) throws StaysOnTcp {
        InetAddress host = offer.server().toInetAddress();
        Optional<StaysOnTcp> known = hosts.get(host);
        if (known != null && known.isPresent()) {
            throw known.get();
        } else if (!switchboard.settings.names(offer.client().toInetAddress())) {
            throw new StaysOnTcp(Reason.OUTSIDE_SUBNETS, "this end's address");
        }
        Device device = switchboard.cards.at(offer.client().toInetAddress());
        Duration timeout = switchboard.settings.offerTimeout();
        long startNs = System.nanoTime();
        try {
            if (known == null && Cards.isOnUdp(device) && Knock.findsNobody(offer.client(), offer.server())) {
                throw remember(host, new StaysOnTcp(Reason.UNREACHABLE, "its host has no card"), MEMORY_OF_ABSENCE);
            }
            VerbsChannel channel = VerbsChannel.connect(
                    device, offer.server(), offer.serverPort(), Switchboard.OPTIONS.withConnectTimeout(timeout));
            remember(host, Optional.empty(), MEMORY);
            return channel;
        } catch (IOException | VerbsException failure) {
            var why = new StaysOnTcp(Reason.UNREACHABLE, failure);
            throw System.nanoTime() - startNs < timeout.toNanos() ? why : remember(host, why, MEMORY);
        }
    }

    private StaysOnTcp remember(InetAddress host, StaysOnTcp why, Duration time) {
        remember(host, Optional.of(why), time);
        return why;
    }

    private void remember(InetAddress host, Optional<StaysOnTcp> finding, Duration time) {
        if (!finding.equals(hosts.put(host, finding))) {
            switchboard.serveLater(() -> hosts.remove(host, finding), time);
        }
    }

    private final class Attempt {
        private final SocketChannel tcp;
        private final @Nullable Contact local;
        private final CompletableFuture<Optional<Detour>> outcome = new CompletableFuture<>();
        private volatile @Nullable Path announcement;

        Attempt(SocketChannel tcp, @Nullable Contact local) {
            this.tcp = tcp;
            this.local = local;
        }

        CompletableFuture<Optional<Detour>> start(InetSocketAddress server) throws IOException {
            try {
                tcp.configureBlocking(false);
                announce();
                var _ = tcp.connect(server);
            } catch (IOException | RuntimeException failure) {
                withdraw();
                throw failure;
            }
            var _ = outcome.whenComplete((_, failure) -> {
                if (failure != null) {
                    withdraw();
                    switchboard.watcher.forget(tcp);
                }
            });
            awaitTcp();
            return outcome;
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
            announcement = null;
            if (entry != null && local != null) {
                switchboard.directory.orElseThrow().remove(entry, local);
            }
        }

        private void awaitTcp() {
            try {
                if (tcp.finishConnect()) {
                    switchboard.clientThreads.execute(this::settle);
                } else {
                    switchboard.watcher.watch(tcp, SelectionKey.OP_CONNECT, this::awaitTcp);
                }
            } catch (IOException | OutOfMemoryError failure) {
                outcome.completeExceptionally(failure);
            }
        }

        private void settle() {
            try {
                Detour detour = offer();
                withdraw();
                if (!outcome.complete(Optional.of(detour))) {
                    detour.close();
                }
            } catch (StaysOnTcp why) {
                withdraw();
                switchboard.watcher.forget(tcp);
                switchboard.tally.onTcp(tcp, why.reason, why.getMessage());
                outcome.complete(Optional.empty());
            } catch (IOException | RuntimeException | Error failure) {
                outcome.completeExceptionally(failure);
            }
        }

        private Detour offer() throws IOException, StaysOnTcp {
            Offer offer = Offer.of(tcp.getLocalAddress(), tcp.getRemoteAddress());
            VerbsChannel channel = local == null ? dialRemote(offer) : dialLocal(local);
            try {
                return Detour.begin(switchboard, tcp, channel, readEarly((int) ask(channel, offer)));
            } catch (IOException | StaysOnTcp | RuntimeException | Error failure) {
                channel.abort();
                throw failure;
            }
        }

        /** If a server has taken the offer but its answer is lost, it finds the channel reset, and resets the TCP connection too. */
        private static long ask(VerbsChannel channel, Offer offer) throws StaysOnTcp {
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
            long untilNs = System.nanoTime() + Switchboard.TIME_TO_SPEAK.toNanos();
            while (early.hasRemaining()) {
                int count = tcp.read(early);
                long leftNs = untilNs - System.nanoTime();
                if (count < 0 || (count == 0 && leftNs <= 0)) {
                    throw new ConnectException("the server's first " + length + " bytes have not come");
                } else if (count == 0) {
                    new Observers().beginWait(tcp, SelectionKey.OP_READ).await(leftNs);
                } else {
                    untilNs += Switchboard.TIME_TO_SPEAK.toNanos() - leftNs;
                }
            }
            return early.flip();
        }
    }
}
