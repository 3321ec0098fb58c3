package io.hotverbs.transport;

import java.util.ArrayDeque;

/**
 * The congestion window (cwnd) of one route on a lossy link: how many packets all its connections together may have in
 * flight. It follows TCP Reno. It doubles each round trip up to {@link #ssthresh} (slow start), grows by one each round
 * trip from there, and halves at a loss. It is in no checkpoint, so a new driver starts with a small window.
 */
final class CongestionWindow {
    private static final int INITIAL_CWND = 32;
    private static final int MIN_CWND = 8;
    private static final long MIN_PROBE_NS = 150_000;
    private static final long MAX_PROBE_NS = 16_000_000;

    /** How long a {@link TailLossProbe} waits for an answer. It is 0, for no probes, until the route has lost a packet. */
    long probeNs;

    /** How many answers have come along the route. */
    long answers;

    /** How often no answer has come for a whole timeout. Each time, the packets that were in flight count as lost. */
    long silences;

    private final int maxCwnd;
    private final ArrayDeque<CwndShare> waiting = new ArrayDeque<>();
    private int cwnd;
    private int ssthresh;

    /** The packets in flight, and those that have been granted to a connection and not sent yet. */
    private long used;

    private long acknowledgedSinceGrowth;

    /** How many of the packets that were in flight at the last loss are unacknowledged. Losing one of them does not halve again. */
    private long inRecovery;

    CongestionWindow(int maxCwnd) {
        this.maxCwnd = ssthresh = maxCwnd;
        cwnd = Math.min(INITIAL_CWND, maxCwnd);
    }

    /** One connection gets three quarters at most, so that one whose peer has gone does not stop the others. */
    int limitPerConnection() {
        return cwnd - cwnd / 4;
    }

    /** Returns how many packets a waiting connection is granted at a time, which is also how often it asks for an ACK. */
    int grantSize() {
        return Math.clamp(cwnd / 4, 1, TurnQueue.PACKETS_PER_TURN);
    }

    /** Returns whether a connection may send without queueing for a grant. */
    boolean isOpen() {
        return used < cwnd && waiting.isEmpty();
    }

    void enqueue(CwndShare share) {
        waiting.add(share);
    }

    void dequeue(CwndShare share) {
        waiting.remove(share);
    }

    /** Counts more or fewer packets as in flight, and grants any room that is left to the connections that wait. */
    void adjust(long change) {
        used += change;
        while (used < cwnd && !waiting.isEmpty()) {
            int packets = grantSize();
            used += packets;
            waiting.remove().grant(packets);
        }
    }

    void onAcknowledged(long packets) {
        inRecovery -= Math.min(packets, inRecovery);
        acknowledgedSinceGrowth += packets;
        if (cwnd < ssthresh) {
            cwnd = (int) Math.min(ssthresh, cwnd + packets);
            acknowledgedSinceGrowth = 0;
        } else if (acknowledgedSinceGrowth >= cwnd) {
            cwnd = Math.min(maxCwnd, cwnd + 1);
            acknowledgedSinceGrowth = 0;
        }
    }

    /** A probe that was not needed shows that answers take longer than {@link #probeNs}, so the wait doubles. */
    void onProbeAnswered(boolean wasNeeded) {
        probeNs = Math.clamp(wasNeeded ? probeNs - probeNs / 4 : 2 * probeNs, MIN_PROBE_NS, MAX_PROBE_NS);
    }

    /** {@code isSilent} says that nothing at all has come along the route for a whole timeout. */
    void onLoss(boolean isSilent) {
        if (!isSilent) {
            probeNs = Math.max(probeNs, MIN_PROBE_NS);
        }
        if (inRecovery == 0 || isSilent) {
            inRecovery = Math.min(used, cwnd);
            ssthresh = cwnd = Math.min(maxCwnd, Math.max(MIN_CWND, cwnd / 2));
            acknowledgedSinceGrowth = 0;
        }
        if (isSilent) {
            silences++;
            used = 0;
        }
    }
}
