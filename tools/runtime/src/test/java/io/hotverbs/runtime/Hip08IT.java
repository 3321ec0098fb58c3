package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The two editions as bundles, through the launcher. */
class Hip08IT extends SandboxedTest {

    @Test
    void firmwareAndFlagsDecideTheEdition() throws Exception {
        List<JsonElement> cards = hotverbs.run("-c", """
                        verbs:add new --model hip08 --firmware 0.264.000 --json
                        verbs:add old --model hip08 --firmware 0.263.999 --json
                        verbs:add plain --model hip08 --flags atomic,srq,cq-record-db --json
                        """).documents();

        assertThat(cards)
                .map(card -> card.getAsJsonObject().get("provider_version").getAsString())
                .containsExactly("2.1.0", "1.1.0", "1.1.0");
        hotverbs.run("-c", "verbs:add old --model hip08 --firmware 0.263.999; verbs:swap old hip08:2")
                .assertFailed(1, "needs firmware 0.264.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--qps 64 --srq --swaps 50", "--qps 8 --swaps 8 --link shm"})
    @Tag("thorough")
    void aSoakLosesNothing(String flags) throws Exception {
        JsonObject soak = hotverbs.run("-c", "verbs:soak --model hip08 --loss 0.01 --json " + flags)
                .document();

        assertThat(flags).contains("--swaps " + soak.get("swaps"));
        assertThat(List.of("lost", "duplicated", "reordered", "corrupt", "loaders_leaked"))
                .allSatisfy(key -> assertThat(soak.get(key).getAsLong()).as(key).isZero());
    }

    @Test
    @Tag("thorough")
    void theRingsOfAnExampleAreDecoded() throws Exception {
        Sandbox.Outcome shown = hotverbs.run("-c", "verbs:rings hns0 --example; verbs:rings hns0");

        assertThat(shown.out())
                .contains(
                        "opcode=SEND_WITH_IMMEDIATE(0x2)",
                        "immediate=0x11223344",
                        "data=6869",
                        "sge2.length=30",
                        "command=SQ(0x0)",
                        "byte_count=60",
                        "hns0 has no queue pairs");
        assertThat(hotverbs.run("-c", "verbs:rings hns0 --example --json")
                        .document()
                        .getAsJsonArray("rings")
                        .get(1)
                        .getAsJsonObject()
                        .getAsJsonArray("entries"))
                .hasSize(3);
        hotverbs.run("-c", "verbs:rings hns0 12").assertFailed(1, "hns0 has no queue pair 12");
    }
}
