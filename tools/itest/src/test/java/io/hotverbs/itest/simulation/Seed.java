package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.spi.CardIdentity;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Makes a run's dice and network from a seed, and has a failure say how to replay it. */
final class Seed {
    private static final int PACKETS_IN_REPORT = 20;

    private Seed() {}

    /** Returns the run's packet trace. */
    static List<Sighting> play(long seed, CardIdentity identity, Coverage coverage, BiConsumer<Network, Dice> run) {
        var dice = new Dice(seed);
        var network = new Network(new Weather(dice), identity.model().equals("hfi1"), coverage);
        try {
            run.accept(network, dice);
            return network.trace;
        } catch (RuntimeException | AssertionError failure) {
            throw new AssertionError(report(seed, failure, network.trace), failure);
        }
    }

    private static String report(long seed, Throwable failure, List<Sighting> trace) {
        String lastPackets = trace.stream()
                .skip(Math.max(0, trace.size() - PACKETS_IN_REPORT))
                .map(Sighting::toString)
                .collect(Collectors.joining("\n"));
        return "Seed %d failed: %s\nReplay it with -D%s=%d. The last packets:\n%s"
                .formatted(seed, failure.getMessage(), Simulation.SEED_PROPERTY, seed, lastPackets);
    }
}
