package io.hotverbs.shell.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.hotverbs.traffic.DemoResult;
import io.hotverbs.traffic.PerfResult;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.SwapReport;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.felix.service.command.Converter;
import org.junit.jupiter.api.Test;

class OutputTest {
    private static final DeviceInfo ACTIVE = new DeviceInfo(
            "sim0",
            "sim",
            "1.10",
            "local",
            Gid.parse("10.0.0.1"),
            DeviceState.ACTIVE,
            "sim",
            "0.1.1",
            null,
            null,
            null);
    private static final DeviceInfo UNMATCHED = new DeviceInfo(
            "a-long-name",
            "sim",
            "9",
            "shm",
            Gid.parse("10.0.0.2"),
            DeviceState.UNMATCHED,
            null,
            null,
            null,
            null,
            "too\nnew\033[2J\177");

    private final ResultConverter converter = new ResultConverter();

    @Test
    void devicesHaveSnakeCaseKeysAndALowerCaseState() {
        assertThat(Json.of(List.of(ACTIVE))).isEqualTo("""
                [{"name":"sim0","model":"sim","firmware":"1.10","link":"local","gid":"10.0.0.1","state":"active",\
                "provider":"sim","provider_version":"0.1.1","extension":null,"pinned_to":null,"reason":null}]""");
    }

    @Test
    void aSwapGivesItsPauseInMicroseconds() {
        SwapReport swap = new SwapReport("sim0", "sim:0.1.1", "sim:0.1.0", Duration.ofNanos(12_500), 3, false);

        assertThat(Json.of(swap)).isEqualTo("""
                {"device":"sim0","from":"sim:0.1.1","to":"sim:0.1.0","pause_us":12.5,"queue_pairs":3,"dry_run":false}""");
    }

    @Test
    void workloadsHaveTheDocumentedKeys() {
        assertThat(keys(new SoakResult(1, 2, 0, 0, 0, 0, 3, 4, 5, 0, 8, 9, 10, 6, 7)))
                .contains(
                        "tid_segments",
                        "tid_resends",
                        "tid_resyncs",
                        "messages",
                        "lost",
                        "duplicated",
                        "reordered",
                        "corrupt",
                        "swaps",
                        "pause_us_p50",
                        "pause_us_p99",
                        "loaders_leaked",
                        "seed");
        assertThat(keys(new PerfResult("write_bw", "sim", "shm", 1, 2, 3, null, null, 4, 5, 0, 0, 0, 1.0)))
                .contains("latency_us_p50", "gb_per_s", "mmsg_per_s", "allocated_bytes_per_op");
        assertThat(keys(demo(false))).contains("bytes", "sha256_sent", "sha256_received", "swaps", "consumer_restarts");
    }

    @Test
    void jsonEscapesControlCharactersAndReadsBackTheSame() {
        String json = Json.of(UNMATCHED);

        assertThat(json).doesNotContainPattern("\\p{Cc}");
        assertThat(JsonParser.parseString(json).getAsJsonObject().get("reason").getAsString())
                .isEqualTo(UNMATCHED.reason());
    }

    @Test
    void tablesLineUpAndEscapeControlCharacters() {
        assertThat(text(List.of(ACTIVE, UNMATCHED))).isEqualTo("""
                NAME         MODEL  FIRMWARE  LINK   ADDRESS   PROVIDER   STATE
                sim0         sim    1.10      local  10.0.0.1  sim:0.1.1  active
                a-long-name  sim    9         shm    10.0.0.2  -          unmatched: too\\u000anew\\u001b[2J\\u007f""");
    }

    @Test
    void otherValuesAreLeftToGogo() {
        assertThat(text(List.of("word"))).isNull();
    }

    @Test
    void aPacedDemoSaysSo() {
        assertThat(text(demo(true))).contains("1.50 GB/s (paced");
        assertThat(text(demo(false))).doesNotContain("paced");
    }

    @Test
    void progressIsOccasionalLinesWithoutATerminal() {
        assertThat(progress(false).lines()).hasSize(3).endsWith("  swap  sender    sim:1 -> sim:2  paused 40 us");
        assertThat(progress(false)).doesNotContain("\r", "\033");
    }

    @Test
    void progressIsABarOnATerminalThatIsErasedAtTheEnd() {
        assertThat(progress(true))
                .contains("[###############---------------]  50%")
                .endsWith("\r\033[K");
    }

    private static String progress(boolean terminal) {
        StringBuilder shown = new StringBuilder();
        try (ProgressBar progress = new ProgressBar(shown::append, terminal)) {
            for (int tick = 1; tick <= 50; tick++) {
                progress.onProgress(tick / 50.0, tick * 1024L, Duration.ofMillis(tick * 100L));
            }
            progress.onSwap("sender", "sim:1", "sim:2", Duration.ofNanos(40_000));
        }
        return shown.toString();
    }

    private static DemoResult demo(boolean paced) {
        return new DemoResult(1024, "ab", "ab", 4, 0, 50, 2, 1.5, paced, 0, 0, null, null, null);
    }

    private static Set<String> keys(Object result) {
        return JsonParser.parseString(Json.of(result)).getAsJsonObject().keySet();
    }

    private CharSequence text(Object result) {
        return converter.format(result, Converter.INSPECT, converter);
    }
}
