package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.osgi.framework.Constants;

/** {@code attach} with three targets, each under checked traffic. */
@Tag("thorough")
class RolloutIT extends SandboxedTest {
    private static final String OLD = "sim:0.2.1";
    private static final String NEW = "sim:9.0.0";

    /** A test ends such a probation itself. */
    private static final String ENDLESS = "probation.ms = 3600000";

    private static final String SHORT = "probation.ms = 300";

    private final List<Served> all = new ArrayList<>();

    private Sandbox.Run rollOut(String... settings) throws Exception {
        for (String each : settings) {
            all.add(Served.start(hotverbs, folder.resolve("r" + all.size()), each));
        }
        for (Served served : all) {
            assertThat(served.awaitReady()
                            .attach("verbs:traffic sim0 --qps 2 --size 4k")
                            .status())
                    .isZero();
        }
        writeProvider(folder.resolve("new.jar"));
        return hotverbs.start("attach", "r0", "r1", "r2", "-c", "verbs:swap sim0 new.jar");
    }

    private static void writeProvider(Path jar) throws IOException {
        var manifest = new Manifest();
        Map.of(
                        "Manifest-Version",
                        "1.0",
                        Constants.BUNDLE_MANIFESTVERSION,
                        "2",
                        Constants.BUNDLE_SYMBOLICNAME,
                        "late.failure",
                        Constants.BUNDLE_VERSION,
                        "9.0.0",
                        Constants.BUNDLE_ACTIVATOR,
                        LateFailure.class.getName(),
                        Constants.IMPORT_PACKAGE,
                        "org.osgi.framework,io.hotverbs.verbs,io.hotverbs.verbs.spi",
                        Constants.PROVIDE_CAPABILITY,
                        "io.hotverbs.provider;io.hotverbs.provider=sim;pci:List<String>=\"0000:0001\";writes=sim.1;reads:List<String>=sim.1")
                .forEach(manifest.getMainAttributes()::putValue);
        String entry = LateFailure.class.getName().replace('.', '/') + ".class";
        try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            out.putNextEntry(new JarEntry(entry));
            Files.copy(Path.of("target/test-classes", entry), out);
        }
    }

    @AfterEach
    void stopAll() {
        all.forEach(served -> served.run().process().toHandle().destroy());
        all.forEach(Served::close);
    }

    private void assertThatAllAreOnAndLostNothing(String provider, int... swaps) throws Exception {
        for (int index = 0; index < all.size(); index++) {
            assertThat(all.get(index).providerOf("sim0")).isEqualTo(provider);
            Console.assertSoakPassed(all.get(index).json("verbs:traffic --stop").getAsJsonObject(), swaps[index]);
        }
    }

    @Test
    void aSoundProviderReachesAll() throws Exception {
        Sandbox.Outcome outcome = rollOut(SHORT, SHORT, SHORT).finish();

        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThatAllAreOnAndLostNothing(NEW, 1, 1, 1);
    }

    @Test
    void aProviderThatFailsLateStopsAtTheFirst() throws Exception {
        Sandbox.Run rollout = rollOut(ENDLESS, SHORT, SHORT);
        Sandbox.awaitText(rollout.err(), "on probation");
        Files.createFile(folder.resolve("r0/fail"));
        Sandbox.Outcome outcome = rollout.finish();

        assertThat(outcome.err())
                .contains("a late bug", "stopped at r0, and was rolled back")
                .doesNotContain("r1", "r2");
        assertThat(outcome.status()).isEqualTo(1);
        assertThatAllAreOnAndLostNothing(OLD, 2, 0, 0);
    }

    @Test
    void aFailureAtTheLastRollsBackThoseThatHadPassed() throws Exception {
        Sandbox.Run rollout = rollOut(SHORT, SHORT, ENDLESS);
        Sandbox.awaitText(rollout.err(), "on probation for 3");
        Files.createFile(folder.resolve("r2/fail"));

        assertThat(rollout.finish().status()).isEqualTo(1);
        assertThat(all.getFirst().json("verbs:quarantine").toString()).contains(NEW);
        assertThatAllAreOnAndLostNothing(OLD, 2, 2, 2);
    }

    @Test
    void aTargetThatStandsStillStopsIt() throws Exception {
        Sandbox.Run rollout = rollOut(ENDLESS, SHORT, SHORT);
        Sandbox.awaitText(rollout.err(), "on probation");
        String frozen = Long.toString(all.getFirst().run().process().pid());
        Tool.run(folder, "sh", "-c", "kill -STOP " + frozen);
        try {
            assertThat(rollout.finish().err())
                    .contains("has not answered in 20 s", "could NOT be rolled back on r0")
                    .doesNotContain("r1");
        } finally {
            Tool.run(folder, "sh", "-c", "kill -CONT " + frozen);
        }
    }

    @Test
    void aSignalRollsBack() throws Exception {
        Sandbox.Run rollout = rollOut(SHORT, ENDLESS, SHORT);
        Sandbox.awaitText(rollout.err(), "on probation for 3");
        all.getFirst().attach("verbs:swap hns0 hip08:1");
        rollout.process().toHandle().destroy();

        assertThat(rollout.finish().err()).contains("stopped at r1, and was rolled back");
        assertThat(all.getFirst().providerOf("hns0")).as("somebody else's swap").isEqualTo("hip08:1.1.0");
        assertThatAllAreOnAndLostNothing(OLD, 2, 2, 0);
    }

    @Test
    void pinsAndFirmwareAreUndoneTooButNoRollback() throws Exception {
        for (String name : List.of("r0", "r1")) {
            all.add(Served.start(hotverbs, folder.resolve(name), "probation.ms = 0"));
        }
        Served first = all.getFirst().awaitReady();
        first.attach("verbs:pin hfi0");
        all.getLast().awaitReady();
        JsonElement before = first.json("verbs:devices");
        first.attach("verbs:swap hns1 hip08:1");

        String commands =
                "verbs:pin sim0 sim:0.2.0; verbs:unpin hfi0; verbs:swap hfi0 hfi1:1; verbs:firmware hns0 0.263.0; verbs:rollback hns1";
        Sandbox.Outcome outcome = hotverbs.run("attach", "r0", "r1", "-c", commands);

        assertThat(outcome.err()).contains("no earlier provider", "stopped at r1, and was rolled back");
        assertThat(first.json("verbs:devices")).isEqualTo(before);
        assertThat(first.json("verbs:quarantine").toString())
                .contains("sim:0.2.0", "hfi1:1.1.0")
                .doesNotContain("hip08:2");
        hotverbs.run("attach", "r0", "./r0", "-c", "echo").assertFailed(2, "the same runtime");
    }
}
