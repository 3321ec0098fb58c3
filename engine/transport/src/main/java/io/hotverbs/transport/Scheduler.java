package io.hotverbs.transport;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.Route;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives QPs that have something to send their turns. A QP that is idle costs nothing here. */
final class Scheduler {
    // A post sends at most what a UDP socket takes in one system call.
    private static final int PACKETS_PER_POST = 63;
    private static final int BYTES_PER_POST = 60 << 10;

    private record RouteState(
            TurnQueue turns, Set<Qp> qps, @Nullable CongestionWindow cwnd) {}

    private final Link link;
    private final Map<Route, RouteState> routes = new HashMap<>();
    private final ArrayDeque<TurnQueue> busyQueues = new ArrayDeque<>();
    private final ArrayDeque<ReliableConnection> owingAcks = new ArrayDeque<>();
    private final ArrayDeque<ReliableConnection> owingAcksAtTick = new ArrayDeque<>();

    Scheduler(Link link) {
        this.link = link;
    }

    TurnQueue join(Route route, Qp qp) {
        RouteState state = routes.computeIfAbsent(
                route,
                _ -> new RouteState(
                        new TurnQueue(),
                        new LinkedHashSet<>(),
                        link.window() == 0 ? null : new CongestionWindow(link.window(), qp.transport.host.nowNs())));
        state.qps().add(qp);
        return state.turns();
    }

    /** Returns null on a lossless link. */
    @Nullable
    CongestionWindow cwndOf(Route joined) {
        return requireNonNull(routes.get(joined)).cwnd();
    }

    void leave(Route route, Qp qp) {
        routes.computeIfPresent(
                route, (_, state) -> state.qps().remove(qp) && state.qps().isEmpty() ? null : state);
    }

    List<Qp> qpsOn(Route route) {
        RouteState state = routes.get(route);
        return state == null ? List.of() : List.copyOf(state.qps());
    }

    List<Qp> connectedQps() {
        return routes.values().stream().flatMap(state -> state.qps().stream()).toList();
    }

    void schedule(TurnQueue turns, Qp qp) {
        turns.add(qp);
        if (!turns.busy) {
            turns.busy = true;
            busyQueues.add(turns);
        }
    }

    /** Lets a QP send at once, unless others are ahead of it. What it cannot send now waits for a turn. */
    void sendNow(TurnQueue turns, Qp qp) {
        if (turns.busy) {
            schedule(turns, qp);
            transmit(TurnQueue.PACKETS_PER_TURN);
            return;
        }
        Step step = qp.mayHaveRequests() ? sendRequests(qp) : Step.IDLE;
        if (step == Step.IDLE && !owingAcks.isEmpty()) {
            // The application's reply has gone, so the ACKs that waited for it can follow in the same system call.
            releaseDeferredAcks();
            transmit(1);
        }
        link.flush();
        if (step != Step.IDLE) {
            schedule(turns, qp);
        }
    }

    private static Step sendRequests(Qp qp) {
        long endBytes = qp.bytesSent() + BYTES_PER_POST;
        int sent = 0;
        Step step = Step.SENT;
        while (step == Step.SENT && sent < PACKETS_PER_POST && qp.bytesSent() < endBytes) {
            int many = qp.sendFast(PACKETS_PER_POST - sent);
            step = many > 0 ? Step.SENT : qp.sendOne();
            sent += Math.max(1, many);
        }
        return step;
    }

    /** Holds an ACK back until the next round, so that a reply which the application posts meanwhile goes first. */
    void deferAck(ReliableConnection connection) {
        owingAcks.add(connection);
    }

    void deferAckUntilTick(ReliableConnection connection) {
        owingAcksAtTick.add(connection);
    }

    void releaseDeferredAcks() {
        release(owingAcks);
    }

    /** Returns whether there were any. */
    boolean releaseAcksAtTick() {
        return release(owingAcksAtTick);
    }

    private static boolean release(ArrayDeque<ReliableConnection> owing) {
        boolean any = !owing.isEmpty();
        while (!owing.isEmpty()) {
            owing.remove().releaseAck();
        }
        return any;
    }

    void flush() {
        link.flush();
    }

    boolean hasWaiting() {
        return !busyQueues.isEmpty();
    }

    /** Sends up to {@code limit} packets, and returns how many. */
    int transmit(int limit) {
        int sent = 0;
        for (int left = busyQueues.size(); left > 0 && sent < limit; left--) {
            TurnQueue turns = busyQueues.remove();
            sent += turns.transmit(limit - sent);
            turns.busy = turns.hasWaiting();
            if (turns.busy) {
                busyQueues.add(turns);
            }
        }
        if (sent > 0) {
            link.flush();
        }
        return sent;
    }
}
