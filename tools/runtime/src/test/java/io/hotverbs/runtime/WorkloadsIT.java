package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadsIT extends SandboxedTest {
    @Test
    @Tag("thorough")
    void perfBatchesOnManyPairsAfterSwaps() throws Exception {
        JsonObject perf = hotverbs.run(
                        "-c",
                        "verbs:perf send_bw --size 64 --qps 3 --batch 7 --swaps 2 --link local --seconds 0.05 --json")
                .document();

        assertThat(perf.get("operations").getAsLong() % 7).isZero();
        assertThat(perf.get("fairness").getAsDouble()).isPositive().isLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5_000_003})
    @Tag("thorough")
    void theDemoCopiesAFile(int size) throws Exception {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        String awkwardName = "@it's a \"$file\" *.bin";
        Files.write(folder.resolve(awkwardName), content);

        Sandbox.Outcome outcome = hotverbs.run("demo", awkwardName, "--out", "the $copy", "--json");
        JsonObject demo = outcome.document();

        String sha256 =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        assertThat(folder.resolve("the $copy")).hasBinaryContent(content);
        assertThat(demo.get("bytes").getAsLong()).isEqualTo(size);
        assertThat(demo.get("sha256_sent").getAsString()).isEqualTo(sha256);
        assertThat(demo.get("sha256_received").getAsString()).isEqualTo(sha256);
        assertThat(demo.get("consumer_restarts").getAsInt()).isZero();
        JsonObject rollback = demo.getAsJsonObject("rollback");
        assertThat(rollback.get("to").getAsString())
                .startsWith("hip08:2.")
                .isNotEqualTo(rollback.get("from").getAsString());
        assertThat(rollback.get("reason").getAsString()).contains("a bug that the demo has planted");
        JsonObject second = demo.getAsJsonObject("second_part");
        assertThat(second.get("sha256_received")).isEqualTo(second.get("sha256_sent"));
        assertThat(second.get("tid_resends").getAsLong()).isPositive();
        JsonObject third = demo.getAsJsonObject("third_part");
        assertThat(Stream.of("sha256_received", "from", "to", "consumer_activations")
                        .map(key -> third.get(key).getAsString()))
                .containsExactly(sha256, "hfi1", "hip08", "1");
        assertThat(outcome.err()).contains("tidrdma:0.2.0 -> hfi1:2.1.0+tidrdma:0.2.1");
        if (size > 0) {
            assertThat(demo.get("swaps").getAsInt()).isGreaterThanOrEqualTo(2);
            assertThat(outcome.err())
                    .contains("sender    hip08:1.1.0 -> hip08:2.1.0", "receiver  hip08:2.1.0 -> hip08:1.1.0");
        }
    }

    @Test
    void aKilledPeerEndsTheDemoWithOneLineAndNoCopy() throws Exception {
        Path copies = Files.createDirectory(folder.resolve("copies"));
        List<String> sharedBefore = sharedMemoryFiles();
        Sandbox.Run demo = hotverbs.start("demo", "--out", "copies/copy");

        hotverbs.awaitStreaming(demo).destroyForcibly();

        Sandbox.Outcome outcome = demo.finish();
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err().lines().dropWhile(progress -> !progress.startsWith("hotverbs: ")))
                .singleElement()
                .asString()
                .contains("process");
        assertThat(outcome.err()).doesNotContain("Exception", "WARN", "\tat ");
        assertThat(copies).isEmptyDirectory();
        // Other runtimes on this host share the folder, and their files need time to go.
        await().atMost(Duration.ofMinutes(1)).until(() -> sharedBefore.containsAll(sharedMemoryFiles()));
    }

    @Test
    @Tag("thorough")
    void aPeerCleansUpAfterAKilledDemo() throws Exception {
        Sandbox.Run demo = hotverbs.start("demo");
        ProcessHandle peer = hotverbs.awaitStreaming(demo);

        demo.process().destroyForcibly().waitFor();

        await().atMost(Duration.ofMinutes(1)).until(() -> !peer.isAlive());
        assertThat(hotverbs.temporary()).isEmptyDirectory();
    }

    @Test
    @Tag("thorough")
    void aTerminatedDemoTakesItsPeerWithIt() throws Exception {
        Sandbox.Run demo = hotverbs.start("demo");
        ProcessHandle peer = hotverbs.awaitStreaming(demo);

        demo.process().destroy();

        Sandbox.Outcome outcome = demo.finish();
        assertThat(outcome.status()).isEqualTo(143);
        assertThat(outcome.err()).doesNotContain("Exception", "\tat ");
        assertThat(peer.isAlive()).isFalse();
    }

    @Test
    void aSoakOverSharedMemoryLosesNothing() throws Exception {
        JsonObject soak = hotverbs.optimising()
                .run("-c", "verbs:soak --link shm --qps 4 --swaps 4 --loss 0.01 --json")
                .document();

        assertThat(soak.get("messages").getAsLong()).isPositive();
        assertThat(soak.get("swaps").getAsInt()).isEqualTo(4);
        assertThat(List.of("lost", "duplicated", "reordered", "corrupt", "loaders_leaked"))
                .allSatisfy(key -> assertThat(soak.get(key).getAsLong()).as(key).isZero());
    }

    @Test
    @Tag("thorough")
    void perfMeasuresBetweenTwoProcesses() throws Exception {
        List<JsonElement> results = hotverbs.run(
                        "-c",
                        "verbs:perf send_lat --seconds 0.2 --json; verbs:perf write_bw --size 64K --seconds 0.2 --json")
                .documents();

        JsonObject latency = results.get(0).getAsJsonObject();
        JsonObject bandwidth = results.get(1).getAsJsonObject();
        assertThat(latency.get("link").getAsString()).isEqualTo("shm");
        assertThat(latency.get("latency_us_p50").getAsDouble()).isPositive();
        assertThat(bandwidth.get("size").getAsLong()).isEqualTo(65_536);
        assertThat(bandwidth.get("gb_per_s").getAsDouble()).isPositive();
    }

    private static List<String> sharedMemoryFiles() {
        String[] names = new File("/dev/shm").list((_, name) -> name.startsWith("hotverbs-"));
        return names == null ? List.of() : List.of(names);
    }
}
