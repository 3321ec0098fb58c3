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

/** A run finds its own stalls. The timeout only lifts the default, which is too short for many seeds. */
@Timeout(value = 1, unit = TimeUnit.DAYS)
class ChannelSimulationTest {
    /** With this many seeds, even the rarest event must have happened. */
    private static final int COVERING_SEEDS = 50;

    static Stream<Arguments> oneModel() {
        return SimulationTest.chosenModelsOr("sim");
    }

    static Stream<Arguments> allModels() {
        return SimulationTest.models();
    }

    @ParameterizedTest
    @MethodSource("oneModel")
    void everyByteArrivesOnceAndInOrder(Model model, Scale scale) {
        Long replayed = Long.getLong(Simulation.SEED_PROPERTY);
        if (replayed != null) {
            run(model, scale, replayed, newCoverage(scale)).forEach(System.out::println);
        } else {
            runSeeds(model, scale, Integer.getInteger("simulation.seeds", COVERING_SEEDS));
        }
    }

    @ParameterizedTest
    @MethodSource("allModels")
    @Tag("thorough")
    void everyByteArrivesOnceAndInOrderOnEveryCard(Model model, Scale scale) {
        runSeeds(model, scale, model == Model.SIM ? 2_000 : 200);
    }

    @ParameterizedTest
    @MethodSource("allModels")
    @Tag("thorough")
    void seedDecidesThePacketTrace(Model model, Scale scale) {
        List<Sighting> previous = List.of();
        for (int seed = 1; seed <= 10; seed++) {
            List<Sighting> trace = run(model, scale, seed, newCoverage(scale));

            assertThat(run(model, scale, seed, newCoverage(scale)))
                    .isEqualTo(trace)
                    .isNotEqualTo(previous);
            previous = trace;
        }
    }

    private static void runSeeds(Model model, Scale scale, int seeds) {
        Coverage coverage = newCoverage(scale);
        for (int seed = 1; seed <= seeds; seed++) {
            run(model, scale, seed, coverage);
        }

        System.out.println("Channel on " + model + ", " + scale + ", " + seeds + " seeds: " + coverage);
        if (seeds >= COVERING_SEEDS) {
            assertThat(coverage.missing()).as("what never happened").isEmpty();
        }
    }

    private static List<Sighting> run(Model model, Scale scale, long seed, Coverage coverage) {
        return Seed.play(
                seed,
                model.identity(),
                coverage,
                (network, dice) -> new ChannelRun(model, scale, network, dice, coverage).play());
    }

    private static Coverage newCoverage(Scale scale) {
        return new Coverage(
                ChannelEvent.values(),
                Harm.values(),
                new Coverage.Event[] {Coverage.Event.SWAP, Coverage.Event.LINK_FULL, Coverage.Event.RECEIVER_NOT_READY},
                scale == Scale.SMALL ? new Coverage.Tid[0] : new Coverage.Tid[] {Coverage.Tid.TID_WRITE});
    }
}
