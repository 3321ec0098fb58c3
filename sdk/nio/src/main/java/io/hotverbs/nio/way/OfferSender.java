package io.hotverbs.nio.way;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.internal.Knock;
import io.hotverbs.nio.way.Directory.Contact;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The client's side: decides whether to make an offer, and dials the server's card. */
public final class OfferSender {
    /** How long what has been learnt about a server's card is believed. */
    private static final Duration MEMORY = Duration.ofSeconds(30);

    /** Learning this is cheap, and the card may be about to come. */
    private static final Duration MEMORY_OF_ABSENCE = Duration.ofSeconds(2);

    /** What is known of a server's card. Its monitor lets one client at a time find out. */
    private static final class Findings {
        volatile boolean answers;
        volatile @Nullable StaysOnTcp obstacle;
    }

    private final Switchboard switchboard;
    private final Map<Gid, Findings> cards = new ConcurrentHashMap<>();

    OfferSender(Switchboard switchboard) {
        this.switchboard = switchboard;
    }

    /** Starts to connect, if the server may take an offer. Otherwise it returns null and leaves connecting to the caller. */
    public @Nullable Attempt tryConnect(SocketChannel tcp, InetSocketAddress server) throws IOException {
        Contact local = switchboard
                .directory
                .flatMap(entries -> entries.findListener(server))
                .orElse(null);
        if (local == null
                && (!switchboard.settings.names(server.getAddress()) || Directory.isOwn(server.getAddress()))) {
            return null;
        }
        var attempt = new Attempt(switchboard, tcp, local);
        attempt.start(server);
        return attempt;
    }

    /** Counts a connection for which {@link #tryConnect} has returned null. */
    public void onConnectedPlainly(SocketChannel tcp) {
        InetAddress server = tcp.socket().getInetAddress();
        boolean isLocal =
                server.isLoopbackAddress() || server.equals(tcp.socket().getLocalAddress());
        switchboard.tally.onTcp(tcp, isLocal ? Reason.NO_LISTENER : Reason.OUTSIDE_SUBNETS);
    }

    /** {@code local} is null for a server on another host. */
    VerbsChannel dial(Offer offer, @Nullable Contact local) throws StaysOnTcp {
        InetAddress own = offer.client().toInetAddress();
        if (local == null && !switchboard.settings.names(own)) {
            throw new StaysOnTcp(Reason.OUTSIDE_SUBNETS, "this end's address");
        }
        Device device = local == null ? switchboard.cards.toDialFrom(own) : switchboard.cards.shm();
        Contact server = local == null ? new Contact(offer.server(), offer.serverPort()) : local;
        Findings findings = cards.computeIfAbsent(server.card(), _ -> new Findings());
        if (!findings.answers) {
            synchronized (findings) {
                if (!findings.answers) {
                    return dialFirst(device, server, findings);
                }
            }
        }
        return dial(device, server, findings);
    }

    /** A host without a card keeps silent, so it is asked in a way that its kernel answers. */
    private VerbsChannel dialFirst(Device device, Contact server, Findings findings) throws StaysOnTcp {
        StaysOnTcp obstacle = findings.obstacle;
        if (obstacle != null) {
            throw obstacle;
        }
        Duration memory = MEMORY;
        try {
            if (Knock.isOnUdp(device) && Knock.findsNobody(device.gid(), server.card())) {
                memory = MEMORY_OF_ABSENCE;
                obstacle = new StaysOnTcp(Reason.UNREACHABLE, "its host has no card");
                findings.obstacle = obstacle;
                throw obstacle;
            }
            return dial(device, server, findings);
        } finally {
            switchboard.serveLater(() -> cards.remove(server.card(), findings), memory);
        }
    }

    private VerbsChannel dial(Device device, Contact server, Findings findings) throws StaysOnTcp {
        Duration timeout = switchboard.settings.offerTimeout();
        long startNs = System.nanoTime();
        try {
            VerbsChannel channel = VerbsChannel.connect(
                    device, server.card(), server.port(), Switchboard.OPTIONS.withConnectTimeout(timeout));
            findings.answers = true;
            return channel;
        } catch (IOException | VerbsException failure) {
            var why = new StaysOnTcp(Reason.UNREACHABLE, failure);
            // A refusal comes at once, and may be about one port only. Silence is what costs the next client its time.
            boolean isSilent = System.nanoTime() - startNs > timeout.toNanos() / 2;
            findings.obstacle = isSilent ? why : null;
            findings.answers = !isSilent;
            throw why;
        }
    }
}
