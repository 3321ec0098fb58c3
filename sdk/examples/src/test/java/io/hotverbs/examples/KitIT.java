package io.hotverbs.examples;

import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.hotverbs.conformance.ConformanceKit;
import io.hotverbs.conformance.Outcome;
import io.hotverbs.conformance.Result;
import io.hotverbs.embedded.Hotverbs;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** A JUnit test with a runtime of its own, and one test for each rule of the conformance kit. */
@Tag("thorough")
class KitIT {
    @AutoClose
    private final Hotverbs hotverbs = Hotverbs.start();

    @TestFactory
    Stream<DynamicTest> conformance() {
        return ConformanceKit.on(hotverbs.device("sim0"))
                .checks()
                .map(check -> dynamicTest(check.toString(), () -> {
                    Result result = check.run();
                    assertNotEquals(Outcome.FAILED, result.outcome(), result.reason());
                    assumeTrue(result.outcome() == Outcome.PASSED, result.reason());
                }));
    }
}
