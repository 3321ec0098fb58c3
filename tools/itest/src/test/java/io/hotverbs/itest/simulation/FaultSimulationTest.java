package io.hotverbs.itest.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.testkit.Model;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The random programs again, on providers that throw at random points. */
class FaultSimulationTest {
    private static final int COVERING_SEEDS = 2_000;

    static Stream<Arguments> models() {
        return SimulationTest.chosenModelsOr("sim,hip08,hfi1,hfi1+tid");
    }

    @ParameterizedTest
    @MethodSource("models")
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void noByteIsWrongAndEveryRequestEndsOnce(Model model, Scale scale) throws ReflectiveOperationException {
        Simulation simulation = Simulation.withFaults(model, scale);
        Long replayed = Long.getLong(Simulation.SEED_PROPERTY);
        if (replayed != null) {
            simulation.run(replayed).forEach(System.out::println);
        } else {
            runSeeds(
                    simulation,
                    Integer.getInteger("simulation.seeds", SimulationTest.scaled(COVERING_SEEDS / 40, scale)));
            assertThat(simulation.coverage().missing()).doesNotContain(ProviderFaults.Event.RECOVERY.name());
        }
    }

    @ParameterizedTest
    @MethodSource("models")
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    @Tag("thorough")
    void manySeedsReachEveryKindOfFault(Model model, Scale scale) throws ReflectiveOperationException {
        Simulation simulation = Simulation.withFaults(model, scale);
        runSeeds(simulation, SimulationTest.scaled(COVERING_SEEDS, scale));
        // The programs find nothing to change under traffic on hip08, which has neither SQD nor resizing.
        assertThat(simulation.coverage().missing())
                .isEqualTo(
                        model.identity().model().equals("hip08")
                                ? List.of(ProviderFaults.Event.FAULT_IN_CONTROL_VERB.name())
                                : List.of());
    }

    private static void runSeeds(Simulation simulation, int seeds) {
        for (int seed = 1; seed <= seeds; seed++) {
            simulation.run(seed);
        }
        System.out.println(seeds + " seeds: " + simulation.coverage());
    }
}
