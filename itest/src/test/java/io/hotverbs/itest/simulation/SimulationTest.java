package io.hotverbs.itest.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.provider.sim.SimProvider;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SimulationTest {
    private static final CardIdentity CARD = new CardIdentity("sim", "0000:0001", "1.0.0", Set.of());
    private static final int DEFAULT_SEEDS = 2_000;

    private final Simulation simulation = new Simulation(new SimProvider(), CARD);

    /** A run finds its own hangs. The timeout only lifts the default, which is too short for many seeds. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void randomProgramsMatchTheModel() {
        String replayed = System.getProperty(Simulation.SEED_PROPERTY);
        if (replayed != null) {
            simulation.run(Long.parseLong(replayed)).forEach(System.out::println);
            return;
        }
        int seeds = Integer.getInteger("simulation.seeds", DEFAULT_SEEDS);
        for (int seed = 1; seed <= seeds; seed++) {
            simulation.run(seed);
        }

        System.out.println(seeds + " seeds: " + simulation.coverage());
        assertThat(simulation.coverage().missing()).as("what never happened").isEmpty();
    }

    @Test
    void seedDecidesThePacketTrace() {
        List<?> previous = List.of();
        for (int seed = 1; seed <= 50; seed++) {
            List<?> trace = simulation.run(seed);

            assertThat(new Simulation(new SimProvider(), CARD).run(seed))
                    .isEqualTo(trace)
                    .isNotEqualTo(previous);
            previous = trace;
        }
    }

    @Test
    void failureSaysHowToReplayIt() {
        Provider broken = (_, _) -> {
            throw new IllegalStateException("no driver");
        };

        assertThatThrownBy(() -> new Simulation(broken, CARD).run(7))
                .hasMessageContaining("Seed 7 failed")
                .hasMessageContaining("-Dsimulation.seed=7");
    }
}
