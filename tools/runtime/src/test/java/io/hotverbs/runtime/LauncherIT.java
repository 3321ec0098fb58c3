package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherIT extends SandboxedTest {
    @Test
    void addsSwapsAndRemovesACard() throws Exception {
        List<JsonElement> results = hotverbs.run("-c", """
                verbs:add 007 --model sim --json; verbs:swap 007 sim:0.2.0 --json
                verbs:swap 007 sim:0.2.1 --json; verbs:remove 007 --json; verbs:devices --json
                """).documents();

        assertThat(results).hasSize(5);
        assertThat(results.get(0).toString())
                .contains("\"name\":\"007\"", "\"state\":\"active\"", "\"provider_version\":\"0.2.1\"");
        assertThat(results.get(1).toString())
                .contains("\"from\":\"sim:0.2.1\"", "\"to\":\"sim:0.2.0\"", "\"pause_us\":");
        assertThat(results.get(4).getAsJsonArray())
                .extracting(device -> device.getAsJsonObject().get("name").getAsString())
                .containsExactly("hfi0", "hfi1", "hns0", "hns1", "sim0", "sim1");
    }

    @Test
    void runsAScriptSavedOnWindows() throws Exception {
        Files.writeString(
                folder.resolve("my script.gosh"),
                (char) 0xfeff
                        + "echo one\r\n\r\n# a remark; and more\r\neach [sim1] {\r\n  echo $it\r\n}\r\nverbs:providers | grep 0.2.1\r\n");

        Sandbox.Outcome outcome = hotverbs.run("my script.gosh");

        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out()).startsWith("one\nsim1\n").contains("sim0 sim1");
        assertThat(outcome.status()).isZero();
    }

    @Test
    void pipedInputStopsAtTheFirstFailure() throws Exception {
        Sandbox.Run run = hotverbs.start();
        run.type("echo before\nverbs:swap absent0 sim\necho after");

        Sandbox.Outcome outcome = run.finish();

        outcome.assertFailed(1, "absent0");
        assertThat(outcome.out()).isEqualTo("before\n");
    }

    @ParameterizedTest
    @CsvSource({
        "-c, verbs:perf write_bw --size 12parsecs, 2, 12parsecs",
        "-c, verbs:add card --model abacus, 2, abacus",
        "-c, verbs:devises, 2, verbs:devises",
        "-c, echo (, 2, syntax",
        "--fast, please, 2, --fast",
        "--, absent.gosh, 1, absent.gosh",
        "demo, absent.bin, 1, absent.bin"
    })
    @Tag("thorough")
    void aFailureIsOneLineAndAnExitStatus(String first, String second, int status, String cause) throws Exception {
        hotverbs.run(first, second).assertFailed(status, cause);
    }

    @Test
    @Tag("thorough")
    void aLaterStartSweepsAfterAKilledRuntimeAndSparesALiveOne() throws Exception {
        Sandbox.Run killed = startIdle();
        Sandbox.Run live = startIdle();
        killed.process().destroyForcibly().waitFor();
        assertThat(hotverbs.temporary().toFile().list()).hasSize(2);

        assertThat(hotverbs.run("--version").out()).matches("hotverbs \\d+\\.\\d+\\.\\d+\n");

        assertThat(hotverbs.temporary().toFile().list()).hasSize(1);
        live.type("verbs:swap sim0 sim:0.2.0");
        assertThat(live.finish().status()).isZero();
    }

    private Sandbox.Run startIdle() throws IOException {
        Sandbox.Run run = hotverbs.start();
        run.type("echo ready");
        Sandbox.awaitText(run.out(), "ready");
        return run;
    }

    @Test
    void felixsOwnCommandsWorkOnItsBundles() throws Exception {
        var console = new Console(hotverbs.start());
        String id = JsonParser.parseString(console.say("verbs:providers --json")).getAsJsonArray().asList().stream()
                .map(JsonElement::getAsJsonObject)
                .filter(provider -> provider.get("name").getAsString().equals("hip08"))
                .map(provider -> provider.get("bundle_id").getAsString())
                .toList()
                .getLast();

        assertThat(console.say("felix:update " + id + "; felix:refresh; resolve; resolve " + id + "; echo done"))
                .isEqualTo("done");
        assertThat(console.say("stop " + id)).isEmpty();
        assertThat(console.say("start " + id)).isEmpty();
        assertThat(console.run("verbs:swap hns0 hip08:2").get("to").getAsString())
                .startsWith("hip08:2");
        console.leave();
    }

    @ParameterizedTest
    @CsvSource({
        "felix:start 9999, 9999",
        "stop 9999, 9999",
        "uninstall 9999, 9999",
        "update 9999, 9999",
        "install absent.jar, absent.jar"
    })
    @Tag("thorough")
    void felixsOwnCommandsFailWithAStatus(String command, String cause) throws Exception {
        hotverbs.run("-c", command).assertFailed(1, cause);
    }

    @Test
    @Tag("thorough")
    void resolvingABundleThatLacksAPackageFails() throws Exception {
        String manifest =
                "Manifest-Version: 1.0\nBundle-ManifestVersion: 2\nBundle-SymbolicName: lacking\nImport-Package: no.such\n";
        new JarOutputStream(
                        Files.newOutputStream(folder.resolve("lacking.jar")),
                        new Manifest(new ByteArrayInputStream(manifest.getBytes(StandardCharsets.UTF_8))))
                .close();

        hotverbs.run("-c", "install lacking.jar; resolve").assertFailed(1, "not all bundles could be resolved");
    }
}
