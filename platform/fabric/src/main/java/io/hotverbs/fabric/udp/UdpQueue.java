package io.hotverbs.fabric.udp;

import io.hotverbs.fabric.link.QueueIo;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.internal.AbstractPort;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One queue of a {@link UdpLink}. The first sends from the card's port, and each other from a socket of its own, as RoCE allows. */
final class UdpQueue implements QueueIo {
    private static final long FULL_SOCKET_RETRY_NS = 100_000;

    private final UdpLink link;

    private final Inbox inbox;
    private final DatagramReceiver receiver;
    private final Supplier<RoceSocket> opener;

    /** Null until the queue has a route. */
    private volatile @Nullable TxBatch batch;

    private boolean isCorked;

    UdpQueue(UdpLink link, Steering steering, AbstractPort port, Supplier<RoceSocket> opener) {
        this.link = link;

        this.inbox = steering.addQueue(port);
        this.receiver = new DatagramReceiver(steering, inbox, link);
        this.opener = opener;
    }

    @Override
    public synchronized Route resolve(Gid destination, QueuePairAttributes path) {
        link.requireReachable(destination);
        TxBatch own = batch;
        if (own == null) {
            batch = own = new TxBatch(opener.get(), link.address());
        }
        int wanted = path.find(QueuePairAttribute.TRAFFIC_CLASS).orElse(0);
        // Only RC slows down, and only RC has this attribute.
        boolean isReliable = path.find(QueuePairAttribute.MIN_RNR_TIMER).isPresent();
        int trafficClass = isReliable ? link.trafficClassFor(destination, wanted) : wanted;
        return new UdpRoute(link, own, new RoceSocket.Path(destination, trafficClass));
    }

    @Override
    public void flush() {
        if (!isCorked) {
            var _ = tryFlush();
        }
    }

    void cork() {
        isCorked = true;
    }

    void uncork() {
        var _ = tryFlush();
    }

    private boolean tryFlush() {
        isCorked = false;
        TxBatch own = batch;
        return own == null || own.flush();
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        uncork();
        return receiver.receive(handler, limit);
    }

    @Override
    public long arm() {
        return !inbox.arm() ? 0 : tryFlush() ? Long.MAX_VALUE : FULL_SOCKET_RETRY_NS;
    }

    private record UdpRoute(UdpLink link, TxBatch batch, RoceSocket.Path path) implements Route {
        @Override
        public Gid destination() {
            return path.destination();
        }

        @Override
        public MemorySegment buffer() {
            return batch.memory;
        }

        @Override
        public long claim(int length) {
            return batch.claim(path, length);
        }

        @Override
        public void commit() {
            if (link.letsOut(
                    destination(),
                    batch.envelopeOfClaim(),
                    batch.memory,
                    batch.claimedOffset(),
                    batch.claimedLength())) {
                batch.commit();
            }
        }

        @Override
        public boolean isPaused() {
            return false;
        }
    }
}
