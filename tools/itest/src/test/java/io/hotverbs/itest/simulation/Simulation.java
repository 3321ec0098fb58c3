package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;
import java.util.stream.Collectors;

/** Runs random programs on two devices of a software provider, over a bad network, against a reference model. */
public final class Simulation {
    /** The system property that names one seed to replay. */
    public static final String SEED_PROPERTY = "simulation.seed";

    private static final int PACKETS_IN_REPORT = 20;

    private final Provider provider;
    private final CardIdentity identity;
    private final Scale scale;
    private final Coverage coverage;

    /** Programs use only the capabilities that the provider advertises on a card of this identity. */
    public Simulation(Provider provider, CardIdentity identity) {
        this(provider, identity, Scale.SMALL);
    }

    public Simulation(Provider provider, CardIdentity identity, Scale scale) {
        this.scale = scale;
        this.coverage = new Coverage(scale);
        this.provider = provider;
        this.identity = identity;
    }

    /**
     * Runs one seed, and returns its packet trace. The same seed gives an equal trace.
     *
     * @throws AssertionError naming the seed, if the devices depart from the model, throw or hang
     */
    public List<?> run(long seed) {
        var dice = new Dice(seed);
        var network = new Network(new Weather(dice), identity.model().equals("hfi1"), coverage);
        try {
            new Run(provider, identity, scale, network, dice, coverage).play();
            return network.trace;
        } catch (RuntimeException | AssertionError failure) {
            throw new AssertionError(report(seed, failure, network.trace), failure);
        }
    }

    /** Returns what has happened in all runs so far. */
    public Coverage coverage() {
        return coverage;
    }

    private static String report(long seed, Throwable failure, List<Sighting> trace) {
        String lastPackets = trace.stream()
                .skip(Math.max(0, trace.size() - PACKETS_IN_REPORT))
                .map(Sighting::toString)
                .collect(Collectors.joining("\n"));
        return "Seed %d failed: %s\nReplay it with -D%s=%d. The last packets:\n%s"
                .formatted(seed, failure.getMessage(), SEED_PROPERTY, seed, lastPackets);
    }
}
