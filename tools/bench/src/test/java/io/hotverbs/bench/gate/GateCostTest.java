package io.hotverbs.bench.gate;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Test;

class GateCostTest {
    /** It reaches into the core by reflection, which the compiler does not check. */
    @Test
    void bothVariantsCompleteTheirRequests() {
        var benchmark = new GateCost();

        assertThatCode(benchmark::swappable).doesNotThrowAnyException();
        assertThatCode(benchmark::direct).doesNotThrowAnyException();
    }
}
