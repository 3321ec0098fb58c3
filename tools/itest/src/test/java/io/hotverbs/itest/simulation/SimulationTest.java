package io.hotverbs.itest.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.testkit.Model;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SimulationTest {
    private static final CardIdentity CARD = Model.SIM.identity();

    /** With this many seeds, even the rarest event must have happened. */
    private static final int COVERING_SEEDS = 2_000;

    /** A run finds its own hangs. The timeout only lifts the default, which is too short for many seeds. */
    @ParameterizedTest
    @MethodSource("models")
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void randomProgramsMatchTheModel(Model model, Scale scale) {
        String replayed = System.getProperty(Simulation.SEED_PROPERTY);
        if (replayed != null) {
            new Simulation(model.provider(), model.identity(), scale)
                    .run(Long.parseLong(replayed))
                    .forEach(System.out::println);
        } else {
            runSeeds(model, scale, Integer.getInteger("simulation.seeds", scaled(COVERING_SEEDS / 40, scale)));
        }
    }

    @ParameterizedTest
    @MethodSource("models")
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    @Tag("thorough")
    void manyRandomProgramsMatchTheModelAndReachEveryEvent(Model model, Scale scale) {
        runSeeds(model, scale, scaled(COVERING_SEEDS, scale));
    }

    static int scaled(int seeds, Scale scale) {
        return scale == Scale.SMALL ? seeds : seeds / 10;
    }

    private static void runSeeds(Model model, Scale scale, int seeds) {
        var simulation = new Simulation(model.provider(), model.identity(), scale);
        for (int seed = 1; seed <= seeds; seed++) {
            simulation.run(seed);
        }

        System.out.println(model + ", " + scale + ", " + seeds + " seeds: " + simulation.coverage());
        if (seeds >= scaled(COVERING_SEEDS, scale)) {
            assertThat(simulation.coverage().missing())
                    .as("what never happened")
                    .containsExactlyInAnyOrderElementsOf(
                            Stream.concat(notOfferedBy(model).stream(), fastPathsNotIn(model))
                                    .toList());
        }
    }

    static Stream<Arguments> models() {
        return chosenModelsOr("sim,hip08,hip08_in_turn,hfi1,hfi1+tid");
    }

    /** A name may end in {@code +tid}, for requests of that size. */
    static Stream<Arguments> chosenModelsOr(String names) {
        return Stream.of(System.getProperty("simulation.model", names)
                        .toUpperCase(Locale.ROOT)
                        .split(",", -1))
                .map(name -> Arguments.of(
                        Model.valueOf(name.replace("+TID", "")),
                        name.endsWith("+TID") ? Scale.TID_SIZED : Scale.SMALL));
    }

    private static List<String> notOfferedBy(Model model) {
        List<String> onHip08 = List.of(
                "FAST_REGISTER",
                "FAST_REGION",
                "SHARED_QUEUE_RESIZE",
                "COMPLETION_QUEUE_RESIZE",
                "HELD_IN_SQD",
                "UC_ARRIVAL",
                "UD_ARRIVAL",
                "UNRELIABLE_LOSS");
        return switch (model) {
            case SIM -> List.of();
            case HFI1, HFI1_PLAIN ->
                List.of("BIND", "TYPE_1_WINDOW", "TYPE_2_WINDOW", "SEVERAL_SHARDS", "SHARDS_JOINED");
            case HIP08 -> onHip08;
            case HIP08_BASE, HIP08_IN_TURN ->
                Stream.concat(onHip08.stream(), Stream.of("SHARED_RECEIVE")).toList();
        };
    }

    /** Omni-Path has no fast paths. The hip08 adapter sees no batch, only its ring, and so sends no rows. */
    private static Stream<String> fastPathsNotIn(Model model) {
        return Stream.of(FastPath.values()).map(Enum::name).filter(name -> switch (model) {
            case SIM -> false;
            case HFI1, HFI1_PLAIN -> true;
            case HIP08, HIP08_BASE, HIP08_IN_TURN -> name.startsWith("ROW_");
        });
    }

    @ParameterizedTest
    @CsvSource({"SIM, SMALL, 50", "HFI1, TID_SIZED, 6"})
    @Tag("thorough")
    void seedDecidesThePacketTrace(Model model, Scale scale, int seeds) {
        var simulation = new Simulation(model.provider(), model.identity(), scale);
        List<?> previous = List.of();
        for (int seed = 1; seed <= seeds; seed++) {
            List<?> trace = simulation.run(seed);

            assertThat(new Simulation(model.provider(), model.identity(), scale).run(seed))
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
