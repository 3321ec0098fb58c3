package io.hotverbs.channel;

import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A hub's one timer. It finds connections that have ended without a word, and visits only some at each tick, so
 * thousands of idle ones cost little. Only a failed request shows that a peer is gone, so it probes one connection to each peer often, and the
 * others seldom or when that one has failed.
 */
final class Watchdog {
    private static final long SHORTEST_TICK_NS = 100_000_000;
    private static final long LONGEST_TICK_NS = 1_000_000_000;
    private static final long TICK_NS_PER_SEAT = 4_000_000;
    private static final int MOST_VISITS_PER_TICK = 512;
    private static final long CONNECTION_PROBE_NS = 300_000_000_000L;

    private record Findings(List<Carrier> ended, List<Carrier> toProbe, List<Carrier> unwell) {}

    private final AtomicReferenceArray<@Nullable Carrier> carriers;
    private final PeerProbes peerProbes;
    private final Runnable drain;
    private final Set<Gid> suspects = ConcurrentHashMap.newKeySet();
    private long tickedNs = System.nanoTime();
    private int nextSeat;

    /** {@code drain} takes the completions that are waiting. */
    Watchdog(AtomicReferenceArray<@Nullable Carrier> carriers, PeerProbes peerProbes, Runnable drain) {
        this.peerProbes = peerProbes;
        this.carriers = carriers;
        this.drain = drain;
    }

    /** Has the next tick probe every connection to a peer. */
    void suspect(Gid peer) {
        suspects.add(peer);
    }

    /** Does a tick if one is due, and returns the time until the next. That is longer if the device has many seats. */
    long tick(long nowNs, int seatsOfDevice) {
        long tickNs = Math.clamp(seatsOfDevice * TICK_NS_PER_SEAT, SHORTEST_TICK_NS, LONGEST_TICK_NS);
        if (nowNs - tickedNs < tickNs) {
            return tickNs - (nowNs - tickedNs);
        }
        tickedNs = nowNs;
        Set<Gid> suspected = Set.copyOf(suspects);
        suspects.removeAll(suspected);
        int visits = suspected.isEmpty() ? Math.min(MOST_VISITS_PER_TICK, carriers.length()) : carriers.length();
        Findings findings = visit(visits, suspected, nowNs);
        findings.toProbe.forEach(carrier -> carrier.stream.onTick(carrier, true));
        findings.unwell.forEach(carrier -> carrier.stream.onTick(carrier, false));
        if (!findings.ended.isEmpty()) {
            // What came before the end must be seen first.
            drain.run();
            findings.ended.forEach(carrier -> carrier.stream.onHungUp(carrier));
        }
        return tickNs;
    }

    /** Only looks. If this loop also acted, the JIT compiler would spend half a second of an idle process on inlining that. */
    private Findings visit(int visits, Set<Gid> suspected, long nowNs) {
        var findings = new Findings(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (int visit = 0; visit < visits; visit++) {
            Carrier carrier = carriers.get(nextSeat);
            nextSeat = (nextSeat + 1) % carriers.length();
            Connection cmId = carrier == null ? null : carrier.cmId;
            if (carrier == null || cmId == null) {
                continue;
            }
            if (hasEnded(cmId)) {
                findings.ended.add(carrier);
            } else if (needsProbe(carrier, cmId.peer(), suspected, nowNs)) {
                findings.toProbe.add(carrier);
            } else if (!carrier.isWell) {
                findings.unwell.add(carrier);
            }
        }
        return findings;
    }

    private static boolean hasEnded(Connection cmId) {
        try {
            ConnectionState state = cmId.state();
            return state != ConnectionState.CONNECTING && state != ConnectionState.ESTABLISHED;
        } catch (VerbsException closed) {
            return true;
        }
    }

    private boolean needsProbe(Carrier carrier, Gid peer, Set<Gid> suspected, long nowNs) {
        long sinceNs = nowNs - carrier.probedNs;
        boolean isDue = suspected.contains(peer)
                || sinceNs > CONNECTION_PROBE_NS
                || (sinceNs > PeerProbes.PERIOD_NS / 2 && peerProbes.claim(peer, nowNs));
        if (isDue) {
            carrier.probedNs = nowNs;
        }
        return isDue;
    }
}
