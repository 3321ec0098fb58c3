package io.hotverbs.itest.simulation;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * How bad one run's network is. Storms alternate with calms that are long enough for a resent packet and its answer,
 * so a correct transport never runs out of its seven retries.
 */
final class Weather {
    /** The ACK timeout of every connection, about 1 ms. */
    static final int TIMEOUT_CODE = 8;

    static final int TIMEOUT_NS = 4096 << TIMEOUT_CODE;

    static final int LARGEST_BURST_BYTES = 32 * 1024;

    private static final int STORM_NS = 3 * TIMEOUT_NS;
    private static final int CALM_NS = 2 * TIMEOUT_NS;

    /** That of the links, which is 0 but for a network like UDP. */
    final int window;

    /** The most payload of a row or a burst. It is 0 on a network that carries none, as one with a window never does. */
    final int burstBytes;

    private final Dice dice;
    private final boolean burstsInStorms;
    private final Map<Harm, Integer> percentages = new EnumMap<>(Harm.class);
    private final int fullPercentage;
    private final int latencyNs;

    Weather(Dice dice) {
        this.dice = dice;
        boolean fair = dice.percent(10);
        for (Harm harm : Harm.values()) {
            percentages.put(harm, fair ? 0 : dice.oneOf(0, 0, 2, 6, 20));
        }
        fullPercentage = dice.oneOf(0, 0, 5);
        latencyNs = dice.between(1_000, 40_000);
        window = dice.oneOf(0, 0, 0, 4, 12, 256);
        burstBytes = window == 0 ? dice.oneOf(0, 600, 1024, LARGEST_BURST_BYTES, LARGEST_BURST_BYTES) : 0;
        burstsInStorms = dice.percent(80);
    }

    /** Decides what happens to a packet that is sent now. */
    Optional<Harm> strike(long nowNs) {
        if (isStormy(nowNs)) {
            for (var chance : percentages.entrySet()) {
                if (dice.percent(chance.getValue())) {
                    return Optional.of(chance.getKey());
                }
            }
        }
        return Optional.empty();
    }

    boolean fillsLink(long nowNs) {
        return isStormy(nowNs) && dice.percent(fullPercentage);
    }

    /** A real link stops carrying bursts while it has faults or a trace. Most runs are harsher, and harm bursts too. */
    int burstBytesAt(long nowNs) {
        return burstsInStorms || !isStormy(nowNs) ? burstBytes : 0;
    }

    long latencyNs() {
        return latencyNs;
    }

    /** Returns how long each copy of a harmed packet travels. */
    long[] journeysNs(Harm harm) {
        return switch (harm) {
            case LOSS -> new long[] {};
            case DUPLICATION -> new long[] {latencyNs, dice.percent(50) ? slightlyLateNs() : veryLateNs()};
            case REORDERING -> new long[] {slightlyLateNs()};
            case DELAY -> new long[] {veryLateNs()};
        };
    }

    private long slightlyLateNs() {
        return dice.between(latencyNs, 3 * latencyNs);
    }

    private long veryLateNs() {
        return dice.between(latencyNs, 3 * TIMEOUT_NS);
    }

    private static boolean isStormy(long nowNs) {
        return nowNs % (STORM_NS + CALM_NS) < STORM_NS;
    }
}
