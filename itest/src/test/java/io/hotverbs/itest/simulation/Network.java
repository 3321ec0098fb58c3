package io.hotverbs.itest.simulation;

import static io.hotverbs.itest.simulation.Coverage.Event.LINK_FULL;
import static io.hotverbs.itest.simulation.Coverage.Event.PSN_WRAP;
import static io.hotverbs.itest.simulation.Coverage.Event.RECEIVER_NOT_READY;

import io.hotverbs.verbs.Gid;
import io.hotverbs.wire.Syndrome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Carries packets between links through the {@link Weather}, and keeps the clock and the trace. */
final class Network {
    private static final int LAST_PSN = 0xff_ffff;
    private static final int SYNDROME_OFFSET = 12;

    final List<Sighting> trace = new ArrayList<>();

    private final Map<Gid, SimulatedLink> links = new HashMap<>();
    private final Set<Integer> pairsAtLastPsn = new HashSet<>();
    private final Weather weather;
    private final Coverage coverage;
    private long nowNs;

    Network(Weather weather, Coverage coverage) {
        this.weather = weather;
        this.coverage = coverage;
    }

    SimulatedLink plug() {
        var link = new SimulatedLink(this, new Gid(0, links.size() + 1L));
        links.put(link.address(), link);
        return link;
    }

    long nowNs() {
        return nowNs;
    }

    void advance(long durationNs) {
        nowNs += durationNs;
    }

    boolean isFull() {
        boolean full = weather.fillsLink(nowNs);
        coverage.countIf(full, LINK_FULL);
        return full;
    }

    void carry(Gid source, Gid destination, byte[] packet) {
        var sighting = Sighting.of(nowNs, source, packet, weather.strike(nowNs));
        record(sighting, packet);
        SimulatedLink link = links.get(destination);
        if (sighting.harm().isEmpty()) {
            link.expect(source, packet, nowNs + weather.latencyNs());
            return;
        }
        Harm harm = sighting.harm().get();
        coverage.count(harm);
        link.harmsTo(sighting.queuePair()).add(harm);
        for (long journeyNs : weather.journeysNs(harm)) {
            link.expect(source, packet, nowNs + journeyNs);
        }
    }

    private void record(Sighting sighting, byte[] packet) {
        trace.add(sighting);
        if (sighting.isAcknowledge()) {
            coverage.countIf(Syndrome.isNotReady(Byte.toUnsignedInt(packet[SYNDROME_OFFSET])), RECEIVER_NOT_READY);
        } else if (sighting.psn() == LAST_PSN) {
            pairsAtLastPsn.add(sighting.queuePair());
        } else if (sighting.psn() == 0) {
            coverage.countIf(pairsAtLastPsn.remove(sighting.queuePair()), PSN_WRAP);
        }
    }
}
