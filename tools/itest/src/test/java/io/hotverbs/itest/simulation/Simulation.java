package io.hotverbs.itest.simulation;

import io.hotverbs.testkit.Model;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;

/** Runs random programs on two devices of a software provider, over a bad network, against a reference model. */
public final class Simulation {
    /** The system property that names one seed to replay. */
    public static final String SEED_PROPERTY = "simulation.seed";

    private final Provider provider;
    private final CardIdentity identity;
    private final Scale scale;
    private final boolean hasFaults;
    private final Coverage coverage;

    /** Programs use only the capabilities that the provider advertises on a card of this identity. */
    public Simulation(Provider provider, CardIdentity identity) {
        this(provider, identity, Scale.SMALL);
    }

    public Simulation(Provider provider, CardIdentity identity, Scale scale) {
        this(provider, identity, scale, false);
    }

    /** Returns one whose provider throws at random points. */
    static Simulation withFaults(Model model, Scale scale) throws ReflectiveOperationException {
        return new Simulation(Tripwire.providerOf(model), model.identity(), scale, true);
    }

    private Simulation(Provider provider, CardIdentity identity, Scale scale, boolean hasFaults) {
        this.scale = scale;
        this.hasFaults = hasFaults;
        this.coverage = hasFaults ? new Coverage(ProviderFaults.Event.values()) : new Coverage(scale);
        this.provider = provider;
        this.identity = identity;
    }

    /**
     * Runs one seed, and returns its packet trace. The same seed gives an equal trace.
     *
     * @throws AssertionError naming the seed, if the devices depart from the model, throw or hang
     */
    public List<?> run(long seed) {
        return Seed.play(
                seed,
                identity,
                coverage,
                (network, dice) -> new Run(provider, identity, scale, network, dice, coverage).play(hasFaults));
    }

    /** Returns what has happened in all runs so far. */
    public Coverage coverage() {
        return coverage;
    }
}
