package io.hotverbs.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.Counter;
import io.hotverbs.wire.cm.CmKind;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each fuzzer on seeded noise. The runs must reach both what is taken and what is refused. */
class BadInputTest {

    private static List<byte[]> noise(int runs) {
        var random = new SplittableRandom(7);
        return Stream.generate(() -> {
                    byte[] bytes = new byte[random.nextInt(1, 400)];
                    random.nextBytes(bytes);
                    return bytes;
                })
                .limit(runs)
                .toList();
    }

    @Test
    void packets() {
        Map<Counter, Long> totals = new EnumMap<>(Counter.class);
        noise(1000)
                .forEach(bytes ->
                        PacketFuzzer.play(bytes).forEach((counter, count) -> totals.merge(counter, count, Long::sum)));

        assertThat(Stream.of(
                        Counter.PACKETS_DROPPED,
                        Counter.BYTES_RECEIVED,
                        Counter.DUPLICATES_RECEIVED,
                        Counter.OUT_OF_SEQUENCE,
                        Counter.RNR_NAKS_RECEIVED))
                .allMatch(counter -> totals.get(counter) > 0);
    }

    @Test
    void connectionMessages() throws InterruptedException {
        Set<CmKind> answers = EnumSet.noneOf(CmKind.class);
        for (byte[] bytes : noise(500)) {
            answers.addAll(MessageFuzzer.play(bytes));
        }

        assertThat(answers).containsExactly(CmKind.values());
    }

    @Test
    void captures() {
        assertThat(noise(10_000).stream()
                        .map(CaptureFuzzer::play)
                        .map(found -> found.map(capture ->
                                        capture.problem() != null ? "cut" : capture.badIcrc() > 0 ? "bad" : "sound")
                                .orElse("refused"))
                        .distinct())
                .containsExactlyInAnyOrder("sound", "bad", "cut", "refused");
    }

    @Test
    void checkpoints() {
        assertThat(noise(1000).stream().map(CheckpointFuzzer::play).distinct()).containsExactlyInAnyOrder(true, false);
    }

    /** It claims a message under way that has taken no receive, and so the flush starts past the head. */
    @Test
    void aCheckpointThatOnceMadeAFlushEndless() {
        assertThat(CheckpointFuzzer.play(HexFormat.of().parseHex("fbff314c01024c287f01281aff")))
                .isTrue();
    }
}
