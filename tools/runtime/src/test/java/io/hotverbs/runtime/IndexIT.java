package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.resource.ResourceUtils;
import biz.aQute.resolve.Bndrun;
import biz.aQute.resolve.RunResolution;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.felix.framework.Felix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** bnd's resolver on the archive's index and nothing else, with the requirements for services in effect. */
class IndexIT {
    private static final String DEVICE =
            "osgi.service;filter:='(objectClass=io.hotverbs.verbs.Device)';effective:=active";

    @TempDir
    Path folder;

    /** Returns the jars by the bundles' names. */
    private Map<String, String> resolve(String... requirements) throws Exception {
        Path file = Files.writeString(folder.resolve("app.bndrun"), """
                -standalone: %s
                -runfw: org.apache.felix.framework
                -runee: JavaSE-25
                -resolve.effective: active
                -runrequires: %s
                """.formatted(
                        Path.of("target/dist/index.xml").toUri(), String.join(",", requirements)));
        try (Bndrun run = Bndrun.createBndrun(null, file.toFile())) {
            RunResolution resolution = run.resolve();
            assertThat(resolution.isOK()).as(() -> resolution.report(true)).isTrue();
            return resolution.getOrderedResources().stream()
                    // A multi-release jar also has a resource for each release, which is no file.
                    .filter(resource -> ResourceUtils.getContentCapability(resource)
                            .url()
                            .getScheme()
                            .equals("file"))
                    .collect(Collectors.toMap(
                            resource -> ResourceUtils.getIdentityCapability(resource)
                                    .osgi_identity(),
                            resource -> Path.of(ResourceUtils.getContentCapability(resource)
                                            .url())
                                    .toString()));
        }
    }

    private static String bundle(String name) {
        return "bnd.identity;id=io.hotverbs." + name;
    }

    @Test
    void aConsumerOfADeviceGetsTheCoreAndAProviderWithItsCardsButNoEventAdmin() throws Exception {
        assertThat(resolve(DEVICE).keySet())
                .contains("io.hotverbs.verbs.core")
                .anyMatch(name -> name.startsWith("io.hotverbs.provider."))
                .containsAnyOf("io.hotverbs.fabric", "io.hotverbs.hardware")
                .doesNotContain("org.apache.felix.eventadmin");
    }

    @Test
    void whatItResolvesRunsInABareFelixAndCanBeAttachedTo() throws Exception {
        Map<String, String> jars = resolve(
                DEVICE, bundle("provider.sim"), bundle("depot"), bundle("metrics"), bundle("console"), bundle("nio"));
        List<String> command = new ArrayList<>(List.of(
                Java.command(),
                "-Dhotverbs.attach=true",
                "-Dorg.osgi.framework.storage=" + folder.resolve("felix"),
                "-cp",
                "target/test-classes:"
                        + Path.of(Felix.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toURI()),
                BareFelix.class.getName()));
        command.addAll(jars.values());

        try (Tool felix = Tool.start(folder, command);
                var hotverbs = new Sandbox(folder)) {
            Sandbox.awaitText(felix.output(), "started");
            String commands = "verbs:add card --json; verbs:swap card sim --json";

            assertThat(hotverbs.run("attach", Long.toString(felix.process().pid()), "-c", commands)
                            .documents())
                    .hasSize(2);
            assertThat(felix.output())
                    .content()
                    .contains("card moved from sim:")
                    .doesNotContain("SLF4J(", "Exception");
        }
    }
}
