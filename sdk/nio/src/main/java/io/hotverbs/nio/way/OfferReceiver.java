package io.hotverbs.nio.way;

import static java.util.Objects.requireNonNull;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.channel.internal.Daemons;
import io.hotverbs.channel.internal.PolledChannel;
import io.hotverbs.nio.way.Directory.Contact;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's side. It listens by verbs beside each TCP listener, and takes each offer to the one that has its connection. */
public final class OfferReceiver {
    private static final Logger LOG = LoggerFactory.getLogger(OfferReceiver.class);

    /** All listeners share one port of the shm card, which the directory names. On other cards each has its TCP port's number. */
    private static final int SHM_PORT = 0;

    /** A TCP listener. */
    public interface Taker {
        /** Returns whether it has the connection, and has called {@code yes}. */
        boolean take(Offer offer, Acceptance yes) throws IOException;
    }

    /** Says yes to an offer. */
    public interface Acceptance {
        /** {@code tcp} must be in non-blocking mode, and get no more than the {@code earlyBytes} that have been written to it. */
        Detour send(SocketChannel tcp, long earlyBytes) throws IOException;
    }

    private record Place(Device device, int port) {}

    private final Switchboard switchboard;
    private final List<Listing> listings = new CopyOnWriteArrayList<>();
    private final Map<Place, Port> ports = new HashMap<>();

    OfferReceiver(Switchboard switchboard) {
        this.switchboard = switchboard;
    }

    /** Gets the cards for an address ready, which may start the runtime. So no client finds the TCP port open long before verbs. */
    public List<Device> prepare(@Nullable InetAddress address) {
        // On a thread of ours, which has neither the program's context class loader nor its interrupts.
        return CompletableFuture.supplyAsync(
                        () -> cardsFor(address), task -> Daemons.startInCrowd("hotverbs-nio-cards", task))
                .join();
    }

    private List<Device> cardsFor(@Nullable InetAddress bound) {
        List<Device> devices = new ArrayList<>();
        try {
            if (switchboard.directory.isPresent()) {
                devices.add(switchboard.cards.shm());
            }
        } catch (StaysOnTcp _) {
            // It has been logged.
        }
        for (InetAddress address : addressesOf(bound)) {
            try {
                if (switchboard.settings.names(address)) {
                    devices.add(switchboard.cards.at(address));
                }
            } catch (StaysOnTcp _) {
                // So has this.
            }
        }
        return devices;
    }

    private List<InetAddress> addressesOf(@Nullable InetAddress bound) {
        if (bound != null && !bound.isAnyLocalAddress()) {
            return List.of(bound);
        }
        try {
            return switchboard.settings.subnets().isEmpty()
                    ? List.of()
                    : NetworkInterface.networkInterfaces()
                            .flatMap(NetworkInterface::inetAddresses)
                            .toList();
        } catch (IOException failure) {
            LOG.warn("Cannot list this host's addresses: {}", PlainText.of(failure));
            return List.of();
        }
    }

    /** Listens on what {@link #prepare} has returned. Where that fails, clients stay on TCP. */
    public Listing listen(InetSocketAddress bound, List<Device> devices, Taker taker) {
        var listing = new Listing(bound, taker);
        listings.add(listing);
        for (Device device : devices) {
            try {
                listing.listenOn(device);
            } catch (IOException | RuntimeException failure) {
                LOG.warn(
                        "Clients of {} cannot use {}, and stay on TCP: {}",
                        Offer.text(bound),
                        device.name(),
                        PlainText.of(failure));
            }
        }
        return listing;
    }

    private Port acquire(Place place) throws IOException {
        synchronized (ports) {
            Port port = ports.get(place);
            if (port == null) {
                port = new Port(place);
                ports.put(place, port);
                switchboard.directory.ifPresent(entries -> switchboard.serve(entries::sweep));
            }
            port.users++;
            return port;
        }
    }

    void close() {
        listings.forEach(Listing::close);
    }

    /** A listener's entry in the directory, and its ports on the cards. */
    public final class Listing {
        private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

        private final InetSocketAddress bound;
        private final Taker taker;
        private final List<Port> own = new CopyOnWriteArrayList<>();
        private volatile @Nullable Contact contact;
        private volatile @Nullable Path entry;

        private Listing(InetSocketAddress bound, Taker taker) {
            this.bound = bound;
            this.taker = taker;
        }

        private void listenOn(Device device) throws IOException {
            boolean isShm = device.name().equals(Cards.SHM);
            Port port = acquire(new Place(device, isShm ? SHM_PORT : bound.getPort()));
            own.add(port);
            if (isShm) {
                var shm = new Contact(device.gid(), port.server.port());
                contact = shm;
                entry = switchboard.directory.orElseThrow().enterListener(bound, shm);
                switchboard.serveLater(() -> keepEntered(shm), BETWEEN_LOOKS);
            }
        }

        /** A cleaner may delete the entry, as systemd does when its user logs out. */
        private synchronized void keepEntered(Contact shm) {
            if (listings.contains(this)) {
                try {
                    if (Files.notExists(requireNonNull(entry), LinkOption.NOFOLLOW_LINKS)) {
                        switchboard.directory.orElseThrow().enterListener(bound, shm);
                    }
                } catch (IOException failure) {
                    LOG.debug("{} cannot be entered again yet", bound, failure);
                }
                switchboard.serveLater(() -> keepEntered(shm), BETWEEN_LOOKS);
            }
        }

        /** Returns whether a client on this host is about to make this offer. */
        public boolean isAnnounced(Offer offer) {
            Contact shm = contact;
            return shm != null && switchboard.directory.orElseThrow().isAnnounced(offer.clientPort(), shm);
        }

        /** Returns whether a client on another host could make this offer. */
        public boolean mayCome(Offer offer) {
            return !offer.client().equals(offer.server())
                    && switchboard.settings.names(offer.client().toInetAddress())
                    && own.stream().anyMatch(port -> port.place.device.gid().equals(offer.server()));
        }

        /** Returns why an offer is neither announced nor may come. */
        public Reason reasonAgainst(Offer offer) {
            InetAddress client = offer.client().toInetAddress();
            if (client.isLoopbackAddress() || offer.client().equals(offer.server())) {
                return contact == null ? Reason.NO_CARD : Reason.NO_OFFER;
            }
            return switchboard.settings.names(client) ? Reason.NO_CARD : Reason.OUTSIDE_SUBNETS;
        }

        public synchronized void close() {
            if (!listings.remove(this)) {
                return;
            }
            Contact shm = contact;
            Path file = entry;
            // With SO_REUSEPORT, several listeners have one entry.
            if (shm != null && file != null && listings.stream().noneMatch(other -> file.equals(other.entry))) {
                switchboard.directory.orElseThrow().remove(file, shm);
            }
            own.forEach(Port::release);
        }
    }

    /** A port on a card. It is kept while it has channels, since it would not be free for the next listener until they have ended. */
    private final class Port {
        final Place place;
        final VerbsServer server;

        /** Guarded by {@link #ports}. */
        int users;

        Port(Place place) throws IOException {
            this.place = place;
            server = VerbsServer.listen(place.device, place.port, Switchboard.OPTIONS);
            server.onReady(() -> switchboard.serve(this::takeNext));
        }

        /** Is called at least once for each channel. */
        private void takeNext() {
            Optional<VerbsChannel> next;
            synchronized (ports) {
                try {
                    next = server.accept(Duration.ZERO);
                } catch (IOException closedOrLost) {
                    return;
                }
                users += next.isPresent() ? 1 : 0;
            }
            next.ifPresent(channel -> {
                ((PolledChannel) channel).whenEnded(() -> switchboard.serve(this::release));
                switchboard.serve(this::takeNext);
                Daemons.startInCrowd("hotverbs-nio-answer", () -> answer(channel));
            });
        }

        private void answer(VerbsChannel channel) {
            try {
                Offer offer = Offer.readFrom(channel.setReadTimeout(Switchboard.TIME_TO_SPEAK));
                boolean isCredible = place.port == SHM_PORT
                        || offer.client().toInetAddress().equals(channel.peer().toInetAddress());
                if (!isCredible || !findTaker(offer, channel)) {
                    Offer.writeAnswer(channel, Offer.DECLINED);
                    channel.configureBlocking(false).close();
                }
            } catch (IOException | RuntimeException failure) {
                LOG.debug("An offer from {} has failed", channel.peer(), failure);
                channel.abort();
            }
        }

        private boolean findTaker(Offer offer, VerbsChannel channel) throws IOException {
            Acceptance yes = (tcp, earlyBytes) -> {
                Offer.writeAnswer(channel, earlyBytes);
                return Detour.begin(switchboard, tcp, channel, ByteBuffer.allocate(0));
            };
            for (Listing listing : listings) {
                if (listing.bound.getPort() == offer.serverPort()
                        && listing.own.contains(this)
                        && listing.taker.take(offer, yes)) {
                    return true;
                }
            }
            return false;
        }

        void release() {
            synchronized (ports) {
                if (--users == 0) {
                    ports.remove(place);
                    server.close();
                }
            }
        }
    }
}
