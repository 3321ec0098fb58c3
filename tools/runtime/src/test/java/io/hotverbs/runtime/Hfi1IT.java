package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The hfi1 bundles and their commands, through the launcher. */
class Hfi1IT extends SandboxedTest {
    @Test
    void firmwareDecidesTheEditionAndSoTheLinkReset() throws Exception {
        Sandbox.Outcome outcome = hotverbs.run("-c", """
                verbs:add new --model hfi1 --firmware 1.25.0
                verbs:resetlink new
                verbs:add old --model hfi1 --firmware 1.24.99
                verbs:resetlink old
                """);

        assertThat(outcome.out())
                .containsSubsequence("hfi1:2.1.0+tidrdma", "new has reset its link", "hfi1:1.1.0+tidrdma");
        outcome.assertFailed(1, "old does not offer LINK_RESET");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--swaps 20", "--swaps 4 --link shm --set page.runs=3,61 --set tid.flows=2"})
    @Tag("thorough")
    void aSoakLosesNothingAndNeedsResyncs(String flags) throws Exception {
        JsonObject soak = hotverbs.run("-c", "verbs:soak --model hfi1 --size 1MiB --loss 0.02 --json " + flags)
                .document();

        assertThat(flags).contains("--swaps " + soak.get("swaps"));
        assertThat(List.of("lost", "duplicated", "reordered", "corrupt", "loaders_leaked"))
                .allSatisfy(key -> assertThat(soak.get(key).getAsLong()).as(key).isZero());
        assertThat(
                        flags.contains("shm")
                                ? List.of("tid_segments", "tid_resends")
                                : List.of("tid_segments", "tid_resends", "tid_resyncs"))
                .allSatisfy(key -> assertThat(soak.get(key).getAsLong()).as(key).isPositive());
    }

    @Test
    void aUserCanProvokeAResyncAndWatchIt() throws Exception {
        Sandbox.Outcome shown = hotverbs.run("-c", """
                verbs:add x --model hfi1 --set tid.generation=5
                verbs:fault hfi0 TID_WRITE_DATA_LAST
                verbs:trace hfi0 --peer x --write 1MiB
                """);

        assertThat(shown.status()).as(shown.err()).isZero();
        assertThat(shown.out())
                .containsSubsequence(
                        "|-- TID_WRITE_REQ",
                        "TID_WRITE_DATA_LAST 5:127",
                        "X| lost",
                        "|-- TID_RESYNC 5:2047 to generation 6",
                        "|<-- TID_ACK 5:2047 has 5:95",
                        "TID_WRITE_DATA_LAST 6:31",
                        "TID_ACK 6:31");
        hotverbs.run("-c", "verbs:fault sim0 TID_RESYNC").assertFailed(2, "no packet named 'TID_RESYNC'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"write_bw", "read_bw"})
    @Tag("thorough")
    void softwareCopiesPayloadOnlyWithTidRdmaOff(String test) throws Exception {
        String perf = "verbs:perf " + test + " --model hfi1 --seconds 0.1 --json";
        List<JsonElement> runs =
                hotverbs.run("-c", perf + "; " + perf + " --flags opfn").documents();
        JsonObject on = runs.getFirst().getAsJsonObject();
        JsonObject off = runs.getLast().getAsJsonObject();

        assertThat(List.of(
                        on.get("tid_segments").getAsLong(),
                        on.get("bytes_copied").getAsLong()))
                .containsExactly(4 * on.get("operations").getAsLong(), 0L);
        assertThat(List.of(
                        off.get("tid_segments").getAsLong(),
                        off.get("bytes_copied").getAsLong()))
                .containsExactly(0L, off.get("operations").getAsLong() << 20);
    }

    @Test
    void aBadTableSizeIsRefusedByName() throws Exception {
        hotverbs.run("-c", "verbs:add x --model hfi1 --set tid.entries=100")
                .assertFailed(2, "tid.entries must be a multiple of 8 from 64 to 2048");
        hotverbs.run("-c", "verbs:add x --model sim --set tid.flows=1").assertFailed(2, "tid.flows");
    }
}
