package io.hotverbs.transport;

import java.util.ArrayDeque;

/**
 * How many packets all connections together may have on their way along a route that loses what the peer cannot take.
 * The limit doubles with each round trip until the first loss, halves at a loss, and grows by one a round trip after that.
 * It is in no checkpoint: a successor finds the limit anew.
 */
final class CongestionWindow {

    private static final int FIRST_LIMIT = 32;
    private static final int LEAST_LIMIT = 8;
    private static final long LEAST_PROBE_NS = 150_000;
    private static final long MOST_PROBE_NS = 16_000_000;

    /** How long a silence may last before an {@link TailLossProbe}. It is 0, for none, until the route has lost something. */
    long probeNs;

    /** How many answers have come along the route. */
    long answers;

    /** How often nothing has come for a whole timeout. Whatever was on its way then is not any more, and is written off. */
    long silences;

    private final int mostLimit;
    private final ArrayDeque<CwndShare> waiting = new ArrayDeque<>();
    private int limit;
    private int doublesUpTo;
    private long used;
    private long acknowledgedSinceGrowth;

    /** The packets that were on their way at a loss. Losing one of them too is no news. */
    private long lostTogether;

    CongestionWindow(int mostLimit) {
        this.mostLimit = doublesUpTo = mostLimit;
        limit = Math.min(FIRST_LIMIT, mostLimit);
    }

    /** One connection cannot take all, so that one whose peer has gone does not stop the others. */
    int limitOfOne() {
        return limit - limit / 4;
    }

    /** Returns how many packets make a turn, and so how often to ask for an ACK. */
    int turn() {
        return Math.clamp(limit / 4, 1, TurnQueue.PACKETS_PER_TURN);
    }

    boolean hasRoomForNewcomer() {
        return used < limit && waiting.isEmpty();
    }

    void enqueue(CwndShare share) {
        waiting.add(share);
    }

    void dequeue(CwndShare share) {
        waiting.remove(share);
    }

    /** Takes note of more or fewer packets on their way, and hands out the room that there is then. */
    void adjust(long change) {
        used += change;
        while (used < limit && !waiting.isEmpty()) {
            int turn = turn();
            used += turn;
            waiting.remove().grant(turn);
        }
    }

    void onAcknowledged(long packets) {
        lostTogether -= Math.min(packets, lostTogether);
        acknowledgedSinceGrowth += packets;
        if (limit < doublesUpTo) {
            limit = (int) Math.min(doublesUpTo, limit + packets);
            acknowledgedSinceGrowth = 0;
        } else if (acknowledgedSinceGrowth >= limit) {
            limit = Math.min(mostLimit, limit + 1);
            acknowledgedSinceGrowth = 0;
        }
    }

    /** A probe that was not needed shows that answers take longer than was thought. */
    void onProbeAnswered(boolean wasNeeded) {
        probeNs = Math.clamp(wasNeeded ? probeNs - probeNs / 4 : 2 * probeNs, LEAST_PROBE_NS, MOST_PROBE_NS);
    }

    void onLoss(boolean isSilent) {
        if (!isSilent) {
            probeNs = Math.max(probeNs, LEAST_PROBE_NS);
        }
        if (lostTogether == 0 || isSilent) {
            lostTogether = Math.min(used, limit);
            doublesUpTo = limit = Math.min(mostLimit, Math.max(LEAST_LIMIT, limit / 2));
            acknowledgedSinceGrowth = 0;
        }
        if (isSilent) {
            silences++;
            used = 0;
        }
    }
}
