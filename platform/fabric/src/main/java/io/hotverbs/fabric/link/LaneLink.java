package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.verbs.spi.Route;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A link that carries packets through lanes. The first lane to a card joins the first queues of both. Any other two queues get a lane
 * when a queue pair of one connects to a queue pair of the other, so no two shards ever share an end of a lane.
 */
public final class LaneLink extends CardPort {
    private final List<LaneQueue> queues;
    final LaneQueue firstQueue;
    private final Medium medium;
    private final Object connecting = new Object();
    private boolean paused;
    private boolean readsBursts;

    LaneLink(String kind, Gid address, int queueCount, Function<LaneLink, Medium> medium) {
        super(kind, address);
        this.queues = createQueues(queueCount, port -> new LaneQueue(this, port));
        this.firstQueue = queues.getFirst();
        this.medium = medium.apply(this);
    }

    @Override
    public Route resolve(Gid destination, QueuePairAttributes path) {
        return resolve(firstQueue, destination, path);
    }

    Route resolve(LaneQueue from, Gid destination, QueuePairAttributes path) {
        if (destination.isMulticast()) {
            return medium.routeToGroup(destination);
        }
        TxLane first = firstLaneTo(destination);
        if (first.peerQueues == 0) {
            return first;
        }
        int peerQueue = path.find(QueuePairAttribute.DEST_QPN)
                .map(MultiQueueLink::queueOf)
                .filter(queue -> queue < first.peerQueues)
                .orElse(0);
        return laneTo(from, new LaneAddress(destination, peerQueue));
    }

    TxLane firstLaneTo(Gid destination) {
        return laneTo(firstQueue, new LaneAddress(destination, 0));
    }

    private TxLane laneTo(LaneQueue from, LaneAddress to) {
        // Opening a lane to a process that stands still takes seconds, and must not hold up those who have theirs.
        TxLane open = from.txLanes.get(to);
        if (open != null && !open.isLost()) {
            return open;
        }
        synchronized (connecting) {
            TxLane tx = from.txLanes.get(to);
            if (tx == null || tx.isLost()) {
                tx = medium.openLane(from, to);
                from.txLanes.put(to, tx);
            }
            return tx;
        }
    }

    @Override
    public boolean isOnFirstQueue(Route route) {
        return route instanceof TxLane tx && tx.queue.isFirst();
    }

    @Override
    public void refuse(Gid source, VerbsException why) {
        medium.refuse(source, why);
    }

    @Override
    public Optional<VerbsException> refusalOf(Route lost) {
        return Optional.ofNullable(lost instanceof TxLane tx ? tx.refusal : null);
    }

    @Override
    public InterruptLine line(int index) {
        return medium.line(index);
    }

    @Override
    public void flush() {
        firstQueue.flush();
    }

    @Override
    public synchronized void setPaused(boolean paused) {
        this.paused = paused;
        tellSenders();
    }

    @Override
    public boolean acceptBursts() {
        setReadsBursts(true);
        return true;
    }

    @Override
    public boolean carriesBursts() {
        return true;
    }

    @Override
    public void refuseBursts() {
        setReadsBursts(false);
    }

    private synchronized void setReadsBursts(boolean reads) {
        if (readsBursts != reads) {
            readsBursts = reads;
            tellSenders();
        }
    }

    @Override
    synchronized void onWatched() {
        tellSenders();
    }

    private void tellSenders() {
        queues.forEach(queue -> queue.forEachRxLane(rx -> tellSender(rx.lane)));
    }

    private void tellSender(Lane lane) {
        lane.setPaused(paused);
        lane.setTakesBursts(readsBursts && !isWatched());
    }

    synchronized RxLane addRxLane(Gid source, int queue, Lane lane) {
        tellSender(lane);
        lane.arm();
        return queues.get(queue).addRxLane(source, lane);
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
        queues.forEach(LaneQueue::flush);
        medium.close();
        queues.forEach(LaneQueue::leaveLanes);
    }
}
