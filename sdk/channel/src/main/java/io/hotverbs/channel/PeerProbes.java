package io.hotverbs.channel;

import io.hotverbs.verbs.Gid;
import java.util.HashSet;
import java.util.Set;

/** Sees to it that a device probes each peer once in a period, however many connections and hubs it has. */
final class PeerProbes {
    static final long PERIOD_NS = 2_000_000_000;

    private final Set<Gid> probed = new HashSet<>();
    private long periodStartNs = System.nanoTime();

    /** Returns whether the caller is the one to probe this peer now. */
    synchronized boolean claim(Gid peer, long nowNs) {
        if (nowNs - periodStartNs > PERIOD_NS) {
            periodStartNs = nowNs;
            probed.clear();
        }
        return probed.add(peer);
    }
}
