package io.hotverbs.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RowTest {
    @Test
    void aRatioIsTheMedianOfThoseOfTheRounds() {
        var own = new Figure("own", "µs", () -> 0);
        var peer = new Figure("Peer", "µs", () -> 0);
        var readings = new Readings();
        List.of(1.0, 2.0, 9.0).forEach(value -> readings.add(own, value));
        List.of(4.0, 1.0, 3.0).forEach(value -> readings.add(peer, value));

        assertThat(new Row("Test", own, peer, Row.Goal.atMost(0.8)).toMarkdown(readings))
                .isEqualTo("| Test | 2 µs | Peer | 3 µs | 2 | 0.25 to 3 | ≤ 0.8, **missed** |");
        assertThat(new Row("Test", own, null, Row.Goal.atLeast(2)).toMarkdown(readings))
                .endsWith("| 1 to 9 | ≥ 2.0, met |");
    }
}
