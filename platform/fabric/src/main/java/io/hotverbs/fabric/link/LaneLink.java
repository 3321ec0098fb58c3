package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.PacketSource;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A link with one lane to each card that it sends to, and one from each card that sends to it. */
public final class LaneLink extends CardPort {

    private final Medium medium;
    private final Map<Gid, TxLane> txLanes = new ConcurrentHashMap<>();
    private final Queue<TxLane> unflushed = new ArrayDeque<>();
    private final Queue<TxLane> lostTxLanes = new ConcurrentLinkedQueue<>();
    private final Object connecting = new Object();

    private volatile RxLane[] rxLanes = {};
    private volatile boolean hasDepartures;

    private boolean paused;
    private boolean readsBursts;

    LaneLink(String kind, Gid address, Function<LaneLink, Medium> medium) {
        super(kind, address);
        receiveThrough(_ -> new RxLanes());
        this.medium = medium.apply(this);
    }

    @Override
    public Route resolve(Gid destination) {
        return destination.isMulticast() ? medium.routeToGroup(destination) : txLaneTo(destination);
    }

    TxLane txLaneTo(Gid destination) {
        synchronized (connecting) {
            TxLane tx = txLanes.get(destination);
            if (tx == null || tx.isLost()) {
                tx = medium.openLaneTo(destination);
                txLanes.put(destination, tx);
            }
            return tx;
        }
    }

    /** A route counts as lost only when all that its card sent has been delivered. */
    private int reportDepartures(PacketHandler handler) {
        hasDepartures = false;
        int reported = 0;
        for (TxLane tx : List.copyOf(lostTxLanes)) {
            if (Stream.of(rxLanes).noneMatch(rx -> rx.source.equals(tx.destination()) && rx.hasPacket())) {
                lostTxLanes.remove(tx);
                txLanes.remove(tx.destination(), tx);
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

    @Override
    public void flush() {
        while (!unflushed.isEmpty()) {
            unflushed.remove().flush();
        }
    }

    @Override
    public synchronized void setPaused(boolean paused) {
        this.paused = paused;
        for (RxLane rx : rxLanes) {
            rx.lane.setPaused(paused);
        }
    }

    @Override
    public synchronized boolean acceptBursts() {
        readsBursts = true;
        onWatched();
        return true;
    }

    @Override
    synchronized void onWatched() {
        for (RxLane rx : rxLanes) {
            rx.lane.setTakesBursts(readsBursts && !isWatched());
        }
    }

    @Override
    public boolean carriesMulticast() {
        return medium.carriesMulticast();
    }

    @Override
    public void setGroups(Set<Gid> groups) {
        medium.setGroups(groups);
    }

    /** Leaves the medium. Peers get what was sent, and then learn that this card is gone. */
    @Override
    public void close() {
        flush();
        medium.close();
        txLanes.values().forEach(TxLane::markLost);
        dropRxLanes(_ -> true);
    }

    void flushLater(TxLane tx) {
        unflushed.add(tx);
    }

    synchronized RxLane addRxLane(Gid source, Lane lane) {
        var rx = new RxLane(source, lane);
        lane.setPaused(paused);
        lane.setTakesBursts(readsBursts && !isWatched());
        lane.arm();
        rxLanes = Stream.concat(Stream.of(rxLanes), Stream.of(rx)).toArray(RxLane[]::new);
        return rx;
    }

    void onSenderGone(RxLane rx) {
        rx.abandoned = true;
        hasDepartures = true;
        interrupt();
    }

    void onReceiverGone(TxLane tx) {
        tx.markLost();
        lostTxLanes.add(tx);
        hasDepartures = true;
        interrupt();
    }

    private final class RxLanes implements PacketSource {
        @Override
        public int receive(PacketHandler handler, int limit) {
            flush();
            RxLane[] all = rxLanes;
            PacketHandler taker = admitting(handler);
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
    }
}
