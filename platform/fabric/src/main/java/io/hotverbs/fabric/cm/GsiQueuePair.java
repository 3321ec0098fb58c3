package io.hotverbs.fabric.cm;

import static java.util.Objects.requireNonNull;

import io.hotverbs.fabric.link.CardPort;
import io.hotverbs.fabric.link.WrappingLink;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.spi.ConnectionManager;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.cm.CmMessage;
import io.hotverbs.wire.opa.Frame;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A link with a connection manager on its queue pair 1. That pair's packets go past the provider, so every provider has
 * it, and no swap touches it.
 */
public final class GsiQueuePair extends WrappingLink {

    /** No frame adds more to a packet. */
    private static final int MOST_FRAMING_BYTES = 64;

    private static final int MOST_OUTGOING = 4096;
    private static final long LINGER_NS = 1_000_000_000;

    private static final int LOW_24 = 0xff_ffff;

    private record Outgoing(Route route, CmMessage message) {}

    private final CardPort port;
    private final boolean omniPath;
    private final SoftCm cm;
    private final Queue<Outgoing> outgoing = new LinkedBlockingQueue<>(MOST_OUTGOING);
    private final Sorter sorter = new Sorter();
    private final Packet packet = new Packet();
    private final Frame frame = new Frame();
    private volatile boolean hasOutgoing;
    private int psn;

    /** {@code link} is {@code port}, perhaps with faults. */
    public GsiQueuePair(CardPort port, Link link, boolean omniPath) {
        super(link);
        this.port = port;
        this.omniPath = omniPath;
        this.cm = new SoftCm(
                this, omniPath ? Mtu.MTU_10240.bytes() : Math.min(link.mtu().bytes(), Mtu.MTU_4096.bytes()));
    }

    @Override
    public Optional<ConnectionManager> connectionManager() {
        return Optional.of(cm);
    }

    /** Routes are used under the device's lock, so the message waits for the device's next round. */
    void send(Route route, CmMessage message) {
        var _ = outgoing.offer(new Outgoing(route, message));
        hasOutgoing = true;
        port.interrupt();
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        if (hasOutgoing) {
            transmit();
        }
        sorter.driver = handler;
        try {
            return link.receive(sorter, limit);
        } finally {
            sorter.driver = null;
        }
    }

    @Override
    public long arm() {
        return hasOutgoing ? 0 : link.arm();
    }

    /** A message that finds the link full is lost, and is made up for like any other that is. */
    private void transmit() {
        hasOutgoing = false;
        for (Outgoing next = outgoing.poll(); next != null; next = outgoing.poll()) {
            Route route = next.route();
            frame.wide = true;
            frame.global = false;
            frame.sourceLid = (int) address().low() & LOW_24;
            frame.destinationLid = (int) route.destination().low() & LOW_24;
            frame.contentBytes = CmMessage.PACKET_BYTES;
            long at = route.claim(omniPath ? frame.length() : CmMessage.PACKET_BYTES);
            if (at != Route.FULL) {
                next.message().encode(route.buffer(), omniPath ? at + frame.headerBytes() : at, psn++ & LOW_24);
                if (omniPath) {
                    frame.encode(route.buffer(), at);
                }
                route.commit();
            }
        }
        link.flush();
    }

    /** Tells the peers of all connections, and closes the port. The device must be gone. */
    public void close() {
        cm.disconnectAll();
        transmit();
        // On a network a DREQ can be lost, and nothing else would tell the peer.
        long startNs = System.nanoTime();
        while (window() > 0 && cm.hasCmIds() && System.nanoTime() - startNs < LINGER_NS) {
            LockSupport.parkNanos(LINGER_NS / 1000);
            var _ = receive(CardPort.DISCARD, MOST_OUTGOING);
        }
        cm.close();
        port.close();
    }

    private final class Sorter implements PacketHandler {

        /** Set only during a call, or it would keep a stopped provider's classes alive. */
        @Nullable
        PacketHandler driver;

        @Override
        public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
            boolean fits = length >= CmMessage.PACKET_BYTES && length <= CmMessage.PACKET_BYTES + MOST_FRAMING_BYTES;
            if (!fits || !takeMessage(source, buffer, offset, length)) {
                requireNonNull(driver).onPacket(source, buffer, offset, length);
            }
        }

        private boolean takeMessage(Gid source, MemorySegment buffer, long offset, int length) {
            CmMessage message = !omniPath
                    ? CmMessage.decode(packet, buffer, offset, length)
                    : frame.decode(buffer, offset, length)
                            ? CmMessage.decode(packet, buffer, offset + frame.headerBytes(), frame.contentBytes)
                            : null;
            return message != null && cm.offer(source, message);
        }

        @Override
        public void onMulticast(Gid source, Gid group, MemorySegment buffer, long offset, int length) {
            requireNonNull(driver).onMulticast(source, group, buffer, offset, length);
        }

        @Override
        public void onRouteLost(Route route) {
            cm.onPeerLost(route.destination());
            requireNonNull(driver).onRouteLost(route);
        }
    }
}
