package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
    @Test
    @Tag("thorough")
    void itRunsTheDemoFromAPathWithSpaces(@TempDir Path folder) throws Exception {
        Path place = Files.createDirectory(folder.resolve("my programs"));
        try (DirectoryStream<Path> archives = Files.newDirectoryStream(Path.of("target"), "hotverbs-*.tar.gz")) {
            Tool.run(folder, "tar", "-xzf", archives.iterator().next().toString(), "-C", place.toString());
        }
        Path home = place.toFile().listFiles()[0].toPath();
        Path link = Files.createSymbolicLink(folder.resolve("link"), home.resolve("hotverbs"));

        String output = Tool.run(
                folder,
                "env",
                "-C",
                "/",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "HOTVERBS_OPTS=" + Sandbox.SHORT_RUN,
                link.toString(),
                "demo",
                home.resolve("LICENSE").toString());

        assertThat(output).contains("from hfi1 to hip08", "passed: the copy is identical");
        assertThat(home.resolve("index.xml"))
                .content()
                .contains("\"bundles/verbs-core-")
                .doesNotContain(System.getProperty("hotverbs.root"));
    }

    @Test
    void aCopyOfTheBuildRunsItsOwnBundles(@TempDir Path folder) throws Exception {
        Path copy = folder.resolve("copy");
        Tool.run(folder, "cp", "-Rp", "target/dist", copy.toString());
        Tool.run(folder, "find", copy.toString(), "-name", "provider.ibverbs-*", "-delete");

        assertThat(Tool.run(
                        folder,
                        "env",
                        "JAVA_HOME=" + System.getProperty("java.home"),
                        "bash",
                        copy + "/hotverbs",
                        "-c",
                        "verbs:providers"))
                .contains("hip08")
                .doesNotContain("ibverbs");
    }
}
