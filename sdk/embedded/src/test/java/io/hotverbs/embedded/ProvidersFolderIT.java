package io.hotverbs.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hotverbs.verbs.admin.DeviceInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Constants;

class ProvidersFolderIT {
    @TempDir
    Path folder;

    /** Writes sim under another version. */
    private void offerSim(String version) throws IOException {
        Path unfinished = folder.resolve("sim.part");
        try (var in = new JarInputStream(Hotverbs.class.getResourceAsStream("bundles/provider.sim.jar"))) {
            in.getManifest().getMainAttributes().putValue(Constants.BUNDLE_VERSION, version);
            try (var out = new JarOutputStream(Files.newOutputStream(unfinished), in.getManifest())) {
                for (JarEntry entry = in.getNextJarEntry(); entry != null; entry = in.getNextJarEntry()) {
                    out.putNextEntry(new JarEntry(entry.getName()));
                    in.transferTo(out);
                }
            }
        }
        Files.move(unfinished, folder.resolve("sim-" + version + ".jar"));
    }

    private static List<String> simVersions(Hotverbs hotverbs) {
        return hotverbs.admin().devices().stream()
                .filter(device -> device.model().equals("sim"))
                .map(DeviceInfo::providerVersion)
                .toList();
    }

    @Test
    void theFrameworkPropertyGivesTheCardsTheirFirstProvider() throws IOException {
        offerSim("5.0.0");

        try (Hotverbs hotverbs = Hotverbs.start(Map.of("hotverbs.providers", folder.toString()))) {
            assertThat(simVersions(hotverbs)).containsExactly("5.0.0", "5.0.0");
        }
    }

    @Test
    void aFolderThatIsConfiguredLaterIsWatched() throws IOException {
        try (Hotverbs hotverbs = Hotverbs.start()) {
            hotverbs.configure("io.hotverbs.depot", Map.of("providers", folder.toString()));
            offerSim("6.0.0");

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> simVersions(hotverbs).contains("6.0.0"));
        }
    }
}
