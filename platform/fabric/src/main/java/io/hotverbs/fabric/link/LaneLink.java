package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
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
    private final Map<Gid, Outlet> outlets = new ConcurrentHashMap<>();
    private final Queue<Outlet> unflushed = new ArrayDeque<>();
    private final Queue<Outlet> lostOutlets = new ConcurrentLinkedQueue<>();
    private final Object dialling = new Object();

    private volatile Inlet[] inlets = {};
    private volatile boolean hasDepartures;

    private boolean paused;
    private boolean readsBursts;

    LaneLink(String kind, Gid address, Function<LaneLink, Medium> medium) {
        super(kind, address);
        this.medium = medium.apply(this);
    }

    @Override
    public Route resolve(Gid destination) {
        return destination.isMulticast() ? medium.routeToGroup(destination) : outletTo(destination);
    }

    Outlet outletTo(Gid destination) {
        synchronized (dialling) {
            Outlet outlet = outlets.get(destination);
            if (outlet == null || outlet.isLost()) {
                outlet = medium.dial(destination);
                outlets.put(destination, outlet);
            }
            return outlet;
        }
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        flush();
        Inlet[] all = inlets;
        PacketHandler taker = admitting(handler);
        int received = all.length == 0 ? 0 : all[0].receive(taker, limit);
        for (int i = 1; i < all.length; i++) {
            received += all[i].receive(taker, limit);
        }
        return hasDepartures ? received + reportDepartures(handler) : received;
    }

    /** A route counts as lost only when all that its card sent has been delivered. */
    private int reportDepartures(PacketHandler handler) {
        hasDepartures = false;
        int reported = 0;
        for (Outlet outlet : List.copyOf(lostOutlets)) {
            if (Stream.of(inlets).noneMatch(inlet -> inlet.source.equals(outlet.destination()) && inlet.hasPacket())) {
                lostOutlets.remove(outlet);
                outlets.remove(outlet.destination(), outlet);
                handler.onRouteLost(outlet);
                reported++;
            }
        }
        if (dropDrainedInlets() || !lostOutlets.isEmpty()) {
            hasDepartures = true;
        }
        return reported;
    }

    /** Returns whether an abandoned inlet is left. */
    private synchronized boolean dropDrainedInlets() {
        dropInlets(inlet -> inlet.abandoned && !inlet.hasPacket());
        return Stream.of(inlets).anyMatch(inlet -> inlet.abandoned);
    }

    private synchronized void dropInlets(Predicate<Inlet> isDone) {
        List<Inlet> done = Stream.of(inlets).filter(isDone).toList();
        inlets = Stream.of(inlets).filter(inlet -> !done.contains(inlet)).toArray(Inlet[]::new);
        done.forEach(inlet -> inlet.lane.leave());
    }

    @Override
    public void flush() {
        while (!unflushed.isEmpty()) {
            unflushed.remove().flush();
        }
    }

    @Override
    public long arm() {
        boolean waiting = hasDepartures;
        for (Inlet inlet : inlets) {
            inlet.lane.arm();
            waiting |= inlet.hasPacket();
        }
        return waiting ? 0 : Long.MAX_VALUE;
    }

    @Override
    public synchronized void setPaused(boolean paused) {
        this.paused = paused;
        for (Inlet inlet : inlets) {
            inlet.lane.setPaused(paused);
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
        for (Inlet inlet : inlets) {
            inlet.lane.setTakesBursts(readsBursts && !isWatched());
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
        outlets.values().forEach(Outlet::markLost);
        dropInlets(_ -> true);
    }

    Outlet newOutlet(Gid destination, Lane lane, Runnable doorbell) {
        return new Outlet(destination, lane, doorbell, this);
    }

    void flushLater(Outlet outlet) {
        unflushed.add(outlet);
    }

    synchronized Inlet addInlet(Gid source, Lane lane) {
        var inlet = new Inlet(source, lane);
        lane.setPaused(paused);
        lane.setTakesBursts(readsBursts && !isWatched());
        lane.arm();
        inlets = Stream.concat(Stream.of(inlets), Stream.of(inlet)).toArray(Inlet[]::new);
        return inlet;
    }

    void onSenderGone(Inlet inlet) {
        inlet.abandoned = true;
        hasDepartures = true;
        interrupt();
    }

    void onReceiverGone(Outlet outlet) {
        outlet.markLost();
        lostOutlets.add(outlet);
        hasDepartures = true;
        interrupt();
    }
}
