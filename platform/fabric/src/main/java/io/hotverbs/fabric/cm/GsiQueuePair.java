package io.hotverbs.fabric.cm;

import static java.util.Objects.requireNonNull;

import io.hotverbs.fabric.link.CardPort;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.PacketSource;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.cm.CmMessage;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * Queue pair 1, the general services interface, which carries the connection manager's messages. It takes them out of the
 * receive path before the provider sees them, so every provider has a connection manager, and no swap touches it.
 */
public final class GsiQueuePair implements PacketSource, PacketHandler {
    private static final int MAX_OUTGOING = 4096;
    private static final long LINGER_NS = 1_000_000_000;
    private static final int PSN_MASK = 0xff_ffff;

    private record Outgoing(Route route, CmMessage message) {}

    private final CardPort port;
    private final PacketSource upstream;
    private final CmFraming framing;
    private final SoftCm cm;
    private final int mostBytes;
    private final Queue<Outgoing> outgoing = new LinkedBlockingQueue<>(MAX_OUTGOING);
    private volatile boolean hasOutgoing;
    private int psn;

    /** The handler of the last {@link #receive}. It is weak, or it would keep a stopped provider's classes loaded. */
    private WeakReference<PacketHandler> driver = new WeakReference<>(CardPort.DISCARD);

    private GsiQueuePair(CardPort port, PacketSource upstream, CmFraming framing) {
        this.port = port;
        this.upstream = upstream;
        this.framing = framing;
        this.mostBytes =
                port.window() > 0 ? PathProbe.bytesFor(port.mtu()) : CmMessage.PACKET_BYTES + CmFraming.MAX_ADDED_BYTES;
        this.cm = new SoftCm(port, this, framing.maxPathMtuBytes(port.mtu()));
    }

    /** Gives a port its connection manager. Faults that were injected earlier strike CM messages too. */
    public static GsiQueuePair open(CardPort port, CmFraming framing) {
        GsiQueuePair gsi = port.receiveThrough(upstream -> new GsiQueuePair(port, upstream, framing));
        port.setConnectionManager(gsi.cm);
        return gsi;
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
        if (!driver.refersTo(handler)) {
            driver = new WeakReference<>(handler);
        }
        try {
            return upstream.receive(this, limit);
        } finally {
            Reference.reachabilityFence(handler);
        }
    }

    @Override
    public long arm() {
        return hasOutgoing ? 0 : upstream.arm();
    }

    /** A message that finds the link full is dropped. The CM's retries make up for it, as for any other loss. */
    private void transmit() {
        hasOutgoing = false;
        for (Outgoing next = outgoing.poll(); next != null; next = outgoing.poll()) {
            Route route = next.route();
            int length = next.message().packetBytes();
            boolean isPadded = length > CmMessage.PACKET_BYTES;
            long at = isPadded ? route.claim(length) : framing.claim(port.address(), route);
            if (at != Route.FULL) {
                next.message().encode(route.buffer(), at, psn++ & PSN_MASK);
                framing.commit(route, at);
            }
            if (isPadded) {
                // A batch whose first packet is too large is lost whole.
                port.flush();
            }
        }
        port.flush();
    }

    @Override
    public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
        boolean fits = length >= CmMessage.PACKET_BYTES && length <= mostBytes;
        CmMessage message = fits ? framing.decode(buffer, offset, length) : null;
        if (message == null || !cm.offer(source, message)) {
            requireNonNull(driver.get()).onPacket(source, buffer, offset, length);
        }
    }

    @Override
    public void onMulticast(Gid source, Gid group, MemorySegment buffer, long offset, int length) {
        requireNonNull(driver.get()).onMulticast(source, group, buffer, offset, length);
    }

    @Override
    public void onRouteLost(Route route) {
        cm.onPeerLost(route.destination(), port.refusalOf(route));
        requireNonNull(driver.get()).onRouteLost(route);
    }

    /** Disconnects all connections, and closes the port. The device must be gone. */
    public void close() {
        cm.disconnectAll();
        transmit();
        // On a lossy link a DREQ may have to be repeated, since nothing else would tell the peer.
        long startNs = System.nanoTime();
        while (port.window() > 0 && cm.hasCmIds() && System.nanoTime() - startNs < LINGER_NS) {
            LockSupport.parkNanos(LINGER_NS / 1000);
            var _ = receive(CardPort.DISCARD, MAX_OUTGOING);
        }
        cm.thread.shutdown();
        port.close();
    }
}
