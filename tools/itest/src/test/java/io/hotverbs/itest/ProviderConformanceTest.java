package io.hotverbs.itest;

import static io.hotverbs.conformance.Outcome.FAILED;
import static io.hotverbs.conformance.Outcome.NOT_RUN;
import static io.hotverbs.conformance.Outcome.PASSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.conformance.ConformanceKit;
import io.hotverbs.conformance.Report;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.Rack;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.ProtectionDomain;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each provider under the kit. The counts leave no room for a rule to be skipped unnoticed. */
class ProviderConformanceTest {

    @ParameterizedTest
    @CsvSource({"SIM, 134", "HIP08_BASE, 108", "HFI1_PLAIN, 123"})
    @Tag("thorough")
    void theOtherModelsKeepTheRulesToo(Model model, int rules) {
        keepsTheRulesBesideAnotherUser(model, rules);
    }

    /** The runtime's {@code ConformanceIT} has sim under the kit in every build. */
    @ParameterizedTest
    @CsvSource({"HIP08, 118", "HFI1, 123"})
    void keepsTheRulesBesideAnotherUser(Model model, int rules) {
        try (var rack = new Rack(model)) {
            Rack.Slot card = rack.plugSpare();
            try (Context bystander = card.device().open()) {
                ProtectionDomain domain = bystander.createProtectionDomain();

                assertConforms(
                        ConformanceKit.on(card.device()).withOperator(rack).run(), rules);
                assertThat(domain.allocate(8).length()).isEqualTo(8);
                assertThat(rack.deviceNames()).containsExactly(card.device().name());
                assertThat(card.drivers).hasValue(1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"SIM, 134, 8000", "HIP08, 118, 5000", "HIP08_IN_TURN, 108, 5000", "HFI1, 123, 5000"})
    @Tag("thorough")
    void keepsTheRulesWithASwapBetweenEveryTwoCalls(Model model, int rules, long leastSwaps) {
        try (var rack = new Rack(model)) {
            Rack.Slot card = rack.plugSpare();
            AtomicLong swaps = new AtomicLong();
            Report report = ConformanceKit.on(card.device())
                    .withOperator(rack)
                    .withSwaps(() -> {
                        card.swap();
                        swaps.incrementAndGet();
                    })
                    .run();

            assertConforms(report, rules);
            assertThat(swaps).hasValueGreaterThan(leastSwaps);
            assertThat(card.drivers).hasValue(1 + swaps.get());
        }
    }

    private static void assertConforms(Report report, int rules) {
        assertThat(report.with(FAILED)).isEmpty();
        assertThat(report.with(NOT_RUN)).isEmpty();
        assertThat(report.with(PASSED).size()).isEqualTo(rules);
    }
}
