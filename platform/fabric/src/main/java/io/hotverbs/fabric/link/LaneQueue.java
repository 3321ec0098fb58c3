package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.internal.AbstractPort;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lanes that one queue of a {@link LaneLink} sends on and receives from. */
final class LaneQueue implements QueueIo {
    final LaneLink link;
    final Map<LaneAddress, TxLane> txLanes = new ConcurrentHashMap<>();

    private final AbstractPort port;
    private final Queue<TxLane> lostTxLanes = new ConcurrentLinkedQueue<>();
    private volatile RxLane[] rxLanes = {};
    private volatile boolean hasDepartures;

    /** The lane that was sent on last, which is the only one that may need a flush. */
    private @Nullable TxLane lastUsed;

    LaneQueue(LaneLink link, AbstractPort port) {
        this.link = link;
        this.port = port;
    }

    @Override
    public Route resolve(Gid destination, QueuePairAttributes path) {
        return link.resolve(this, destination, path);
    }

    @SuppressWarnings("ReferenceEquality") // a lane equals only itself
    void onSending(TxLane tx) {
        if (lastUsed != tx) {
            flush();
            lastUsed = tx;
        }
    }

    @Override
    public void flush() {
        if (lastUsed != null && lastUsed.awaitsFlush) {
            lastUsed.flush();
        }
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        flush();
        RxLane[] all = rxLanes;
        PacketHandler taker = link.admitting(handler);
        int received = all.length == 0 ? 0 : all[0].receive(taker, limit);
        for (int i = 1; i < all.length; i++) {
            received += all[i].receive(taker, limit);
        }
        return hasDepartures ? received + reportDepartures(handler) : received;
    }

    @Override
    public long arm() {
        boolean waiting = hasDepartures;
        for (RxLane rx : rxLanes) {
            rx.lane.arm();
            waiting |= rx.hasPacket();
        }
        return waiting ? 0 : Long.MAX_VALUE;
    }

    void interrupt() {
        port.interrupt();
    }

    synchronized RxLane addRxLane(Gid source, Lane lane) {
        var rx = new RxLane(source, lane, this);
        rxLanes = Stream.concat(Stream.of(rxLanes), Stream.of(rx)).toArray(RxLane[]::new);
        return rx;
    }

    void forEachRxLane(Consumer<RxLane> action) {
        Stream.of(rxLanes).forEach(action);
    }

    void onSenderGone(RxLane rx) {
        rx.abandoned = true;
        if (port.equals(link) || port.isServed()) {
            hasDepartures = true;
            interrupt();
        } else {
            // The queue has never had a queue pair, so nobody will read this.
            dropRxLanes(rx::equals);
        }
    }

    void onReceiverGone(TxLane tx) {
        tx.markLost();
        lostTxLanes.add(tx);
        hasDepartures = true;
        interrupt();
    }

    /** A route counts as lost only when all that its card sent to this queue has been delivered. */
    private int reportDepartures(PacketHandler handler) {
        hasDepartures = false;
        int reported = 0;
        for (TxLane tx : List.copyOf(lostTxLanes)) {
            if (Stream.of(rxLanes).noneMatch(rx -> rx.source.equals(tx.destination()) && rx.hasPacket())) {
                lostTxLanes.remove(tx);
                txLanes.values().remove(tx);
                handler.onRouteLost(tx);
                reported++;
            }
        }
        if (dropDrainedRxLanes() || !lostTxLanes.isEmpty()) {
            hasDepartures = true;
        }
        return reported;
    }

    /** Returns whether an abandoned lane still has packets. */
    private synchronized boolean dropDrainedRxLanes() {
        dropRxLanes(rx -> rx.abandoned && !rx.hasPacket());
        return Stream.of(rxLanes).anyMatch(rx -> rx.abandoned);
    }

    private synchronized void dropRxLanes(Predicate<RxLane> isDone) {
        List<RxLane> done = Stream.of(rxLanes).filter(isDone).toList();
        rxLanes = Stream.of(rxLanes).filter(rx -> !done.contains(rx)).toArray(RxLane[]::new);
        done.forEach(rx -> rx.lane.leave());
    }

    void leaveLanes() {
        txLanes.values().forEach(TxLane::markLost);
        dropRxLanes(_ -> true);
    }

    boolean isFirst() {
        return equals(link.firstQueue);
    }
}
