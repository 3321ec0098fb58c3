package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ConformanceIT extends SandboxedTest {
    @Test
    @Tag("thorough")
    void aDefaultCardKeepsTheRulesAndNoSpareIsLeft() throws Exception {
        List<JsonElement> documents = hotverbs.run(
                        "-c", "verbs:conformance sim0 --json; verbs:counters sim0 --json; verbs:devices --json")
                .documents();

        JsonObject report = documents.get(0).getAsJsonObject();
        assertThat(List.of("passed", "failed", "skipped", "unbreakable", "not_run", "swaps"))
                .map(key -> report.get(key).getAsInt())
                .containsExactly(134, 0, 1, 1, 0, 0);
        assertThat(report.getAsJsonArray("rules")).hasSize(136);
        assertThat(report.getAsJsonArray("rules")
                        .get(0)
                        .getAsJsonObject()
                        .get("outcome")
                        .getAsString())
                .isEqualTo("passed");
        assertThat(documents.get(1).getAsJsonObject().get("packets_sent").getAsLong())
                .isPositive();
        assertThat(documents.get(2).getAsJsonArray()).hasSize(6);
    }

    @Test
    void anUnknownDeviceIsAFailure() throws Exception {
        hotverbs.run("-c", "verbs:conformance nothing").assertFailed(1, "no device is named 'nothing'");
    }
}
