package io.hotverbs.itest.simulation;

import static io.hotverbs.itest.simulation.Coverage.Event.LINK_FULL;
import static io.hotverbs.itest.simulation.Coverage.Event.PSN_WRAP;
import static io.hotverbs.itest.simulation.Coverage.Event.RECEIVER_NOT_READY;

import io.hotverbs.verbs.Gid;
import io.hotverbs.wire.Syndrome;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Carries packets between links through the {@link Weather}, and keeps the clock and the trace. */
final class Network {
    private static final int LAST_PSN = 0xff_ffff;
    private static final int TID_WRITE_DATA_LAST = 0xe3;
    private static final int TID_READ_RESP = 0xe5;
    private static final int TID_RESYNC = 0xe6;

    final List<Sighting> trace = new ArrayList<>();
    final FastPathWatch fastPaths;

    private final Map<Gid, SimulatedLink> links = new HashMap<>();
    private final Set<Integer> pairsAtLastPsn = new HashSet<>();
    private final Weather weather;
    private final Coverage coverage;
    private long nowNs;

    private final boolean omniPath;

    Network(Weather weather, boolean omniPath, Coverage coverage) {
        this.omniPath = omniPath;
        this.weather = weather;
        this.coverage = coverage;
        fastPaths = new FastPathWatch(coverage);
    }

    SimulatedLink plug(int queues) {
        var link = new SimulatedLink(this, new Gid(0, links.size() + 1L), omniPath ? 0 : weather.window, queues);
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

    boolean carriesBursts() {
        return !omniPath && weather.burstBytes > 0;
    }

    int burstBytesTo(Gid destination) {
        return links.get(destination).acceptsBursts ? weather.burstBytesAt(nowNs) : 0;
    }

    void carry(Gid source, Gid destination, byte[] packet) {
        var sighting = Sighting.of(nowNs, source, packet, omniPath, weather.strike(nowNs));
        record(sighting);
        if (!omniPath) {
            fastPaths.onSent(
                    destination,
                    sighting,
                    MemorySegment.ofArray(packet),
                    links.get(source).isStalled());
        }
        SimulatedLink link = links.get(destination);
        if (sighting.harm().isEmpty()) {
            link.expect(source, sighting.queuePair(), packet, nowNs + weather.latencyNs());
            return;
        }
        Harm harm = sighting.harm().get();
        coverage.count(harm);
        link.harmsTo(sighting.queuePair()).add(harm);
        for (long journeyNs : weather.journeysNs(harm)) {
            link.expect(source, sighting.queuePair(), packet, nowNs + journeyNs);
        }
    }

    private void record(Sighting sighting) {
        trace.add(sighting);
        if (sighting.isAcknowledge()) {
            coverage.countIf(Syndrome.isRnrNak(sighting.syndrome()), RECEIVER_NOT_READY);
        } else if (sighting.opcode() >= 0xe0) {
            coverage.countIf(sighting.opcode() == TID_WRITE_DATA_LAST, Coverage.Tid.TID_WRITE);
            coverage.countIf(sighting.opcode() == TID_READ_RESP, Coverage.Tid.TID_READ_PACKET);
            coverage.countIf(sighting.opcode() == TID_RESYNC, Coverage.Tid.TID_RESYNC);
            coverage.countIf(
                    sighting.opcode() == TID_RESYNC && sighting.psn() == Integer.MAX_VALUE,
                    Coverage.Tid.TID_GENERATION_WRAP);
            coverage.countIf(sighting.syndrome() == Syndrome.SEQUENCE_ERROR, Coverage.Tid.TID_NAK);
        } else if (sighting.psn() == LAST_PSN) {
            pairsAtLastPsn.add(sighting.queuePair());
        } else if ((sighting.psn() & LAST_PSN) == 0) {
            coverage.countIf(pairsAtLastPsn.remove(sighting.queuePair()), PSN_WRAP);
        }
    }
}
