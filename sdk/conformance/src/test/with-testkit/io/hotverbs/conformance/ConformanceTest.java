package io.hotverbs.conformance;

import static io.hotverbs.conformance.Outcome.FAILED;
import static io.hotverbs.conformance.Outcome.NOT_RUN;
import static io.hotverbs.conformance.Outcome.PASSED;
import static io.hotverbs.conformance.Outcome.SKIPPED;
import static io.hotverbs.verbs.Capability.MEMORY_WINDOWS;
import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.Rack;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The kit itself. */
class ConformanceTest {
    private final Rack rack = new Rack(Model.SIM);
    private final Rack.Slot card = rack.plugSpare();
    private final ConformanceKit kit = ConformanceKit.on(card.device());

    @AfterEach
    void unplug() {
        rack.close();
    }

    @Test
    void everyRuleHasOneCheck() {
        assertThat(kit.checks().map(Check::rule))
                .isEqualTo(IntStream.rangeClosed(1, 136).boxed().toList());
    }

    @Test
    void eachCallHasOneSwapBeforeIt() {
        StringBuilder trace = new StringBuilder();
        Device traced = Tampering.with(card.device(), (_, _, call) -> {
            trace.append('c');
            return call.call();
        });

        assertThat(run(ConformanceKit.on(traced).withSwaps(() -> trace.append('s')), 3, 4, 13, 19, 34))
                .extracting(Result::outcome)
                .containsOnly(PASSED);
        assertThat(trace.toString()).hasSizeGreaterThan(50).matches("(sc)+");
    }

    @Test
    void withoutAnOperatorThreeRulesAreNotRun() {
        assertThat(run(kit, 1, 126, 127)).extracting(Result::outcome).containsExactly(NOT_RUN, NOT_RUN, NOT_RUN);
    }

    @Test
    void aDeviceThatIgnoresFencesFails() {
        Device broken = Tampering.with(card.device(), (_, arguments, call) -> {
            Arrays.asList(arguments).replaceAll(argument -> FENCE.and(SIGNALED).equals(argument) ? SIGNALED : argument);
            return call.call();
        });

        assertThat(run(ConformanceKit.on(broken), 77, 79))
                .extracting(Result::outcome)
                .containsExactly(PASSED, FAILED);
    }

    @Test
    void aDeviceThatWritesTooMuchFailsAndIsToldWhere() {
        Device broken = Tampering.with(card.device(), (verb, arguments, call) -> {
            if (verb.equals("write")) {
                arguments[3] = (Long) arguments[3] + 4;
            }
            return call.call();
        });

        Result result = run(ConformanceKit.on(broken), 75).getFirst();

        assertThat(result.outcome()).isEqualTo(FAILED);
        assertThat(result.reason()).contains("of a buffer is not what it should be", "TransferRules.java");
    }

    @Test
    void hidingACapabilitySkipsItsRulesAndFailsRuleFive() {
        Device broken = Tampering.with(
                card.device(),
                (verb, arguments, call) ->
                        verb.equals("supports") && arguments[0] == MEMORY_WINDOWS ? false : call.call());

        assertThat(run(ConformanceKit.on(broken), 5, 23))
                .extracting(Result::outcome)
                .containsExactly(FAILED, SKIPPED);
    }

    @Test
    void aDeviceThatOnlyClaimsToPinMemoryDoesNotPassRuleTwenty() {
        Device broken = Tampering.with(card.device(), (verb, _, call) -> verb.equals("supports") ? true : call.call());

        // It is not run where the process may lock any amount.
        assertThat(run(ConformanceKit.on(broken), 20).getFirst().outcome()).isIn(FAILED, NOT_RUN);
    }

    @TestFactory
    Stream<DynamicTest> checksServeAsDynamicTests() {
        return kit.withOperator(rack)
                .checks()
                .limit(4)
                .map(check -> dynamicTest(check.toString(), () -> {
                    Result result = check.run();
                    assertNotEquals(FAILED, result.outcome(), result.reason());
                    assumeTrue(result.outcome() == PASSED, result.reason());
                }));
    }

    @Test
    void anInterruptEndsTheRun() {
        Thread.currentThread().interrupt();
        try {
            assertThatExceptionOfType(VerbsException.class).isThrownBy(kit::run).withMessageContaining("EINTR");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private static List<Result> run(ConformanceKit kit, Integer... rules) {
        return kit.checks()
                .filter(check -> List.of(rules).contains(check.rule()))
                .map(Check::run)
                .toList();
    }
}
