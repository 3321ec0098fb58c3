package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code --trust}, with a data folder from before it and with the workloads. */
@Tag("thorough")
class TrustedLaunchIT extends SandboxedTest {
    @BeforeEach
    void makeCertificate() throws Exception {
        run("keytool", "-genkeypair -keyalg EC -dname CN=vendor -alias vendor");
        run("keytool", "-exportcert -rfc -alias vendor -file vendor.pem");
    }

    private void run(String tool, String arguments) throws Exception {
        var builder = new ProcessBuilder(System.getProperty("java.home") + "/bin/" + tool)
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.command().addAll(List.of((arguments + " -keystore keys.p12 -storepass for-tests").split(" ", -1)));
        Process process = builder.start();
        String output = process.inputReader().readAllAsString();
        assertThat(process.waitFor()).as(output).isZero();
    }

    private void copy(String bundle, String to, UnaryOperator<String> changeOfManifest) throws IOException {
        Path original = Path.of(System.getProperty("hotverbs.root"), "tools/runtime/target/dist/bundles", bundle);
        try (var jar = FileSystems.newFileSystem(Files.copy(original, folder.resolve(to)))) {
            Path manifest = jar.getPath("META-INF/MANIFEST.MF");
            Files.writeString(manifest, changeOfManifest.apply(Files.readString(manifest)));
        }
    }

    private void simJar(String version, String to) throws IOException {
        copy("provider.sim-0.2.0.jar", to, text -> text.replace("Bundle-Version: 0.2.0", "Bundle-Version: " + version));
    }

    @Test
    void aProviderFromBeforeTheFlagIsRefused() throws Exception {
        simJar("3.0.0", "unsigned.jar");
        assertThat(hotverbs.run("--data", "data", "-c", "verbs:swap sim0 unsigned.jar")
                        .status())
                .isZero();

        String match = hotverbs.run("--data", "data", "--trust", "vendor.pem", "-c", "verbs:match sim0")
                .out();

        assertThat(match)
                .contains("(io.hotverbs.provider.sim 3.0.0): it is not signed", "sim:0.2.1")
                .doesNotContain("sim:3.0.0");
    }

    @Test
    void nothingInADataFolderBecomesPartOfTheInstallationUnderATrustFile() throws Exception {
        simJar("3.0.0", "update.jar");
        copy("wire-0.2.0.jar", "wire.jar", text -> text.replace("Bundle-Version: 0.2.0", "Bundle-Version: 0.2.9"));
        Sandbox.Outcome before = hotverbs.run("--data", "data", "-c", """
                felix:update ($.context getBundle 'hotverbs:provider.sim-0.2.0.jar') file:update.jar
                felix:start file:wire.jar
                """);
        assertThat(before.status()).as(before.err()).isZero();
        Path file = Files.writeString(folder.resolve("data/config/io.hotverbs.trust.cfg"), "certificates vendor.pem");
        hotverbs.run("--data", "data", "-c", "lb").assertFailed(1, "is not NAME = VALUE");
        Files.writeString(file, "# certificates = vendor.pem");
        hotverbs.run("--data", "data", "-c", "lb").assertFailed(1, "it does not set certificates");
        Files.writeString(file, "certificates = vendor.pem");

        String out =
                hotverbs.run("--data", "data", "-c", "verbs:match sim0; lb -s").out();

        assertThat(out)
                .contains("sim:0.2.0", "(io.hotverbs.wire 0.2.9): it is not signed")
                .containsPattern("Installed.*io.hotverbs.wire \\(0.2.9\\)")
                .doesNotContain("3.0.0");
    }

    @Test
    void noFrameworkExtensionCanBeInstalled() throws Exception {
        copy(
                "wire-0.2.0.jar",
                "extension.jar",
                _ -> "Bundle-ManifestVersion: 2\nBundle-SymbolicName: extension\nFragment-Host: system.bundle\n");
        String commands = "felix:install file:extension.jar; lb -s";

        assertThat(hotverbs.run("-c", commands).out()).contains("extension (0.0.0)");
        assertThat(hotverbs.run("--trust", "vendor.pem", "-c", commands).out()).doesNotContain("extension (0.0.0)");
    }

    @Test
    void theWorkloadsSwapToCopiesOfASignedProvider() throws Exception {
        simJar("3.0.0", "signed.jar");
        run("jarsigner", "signed.jar vendor");

        Sandbox.Outcome outcome = hotverbs.run("--trust", "vendor.pem", "-c", """
                verbs:swap sim0 signed.jar
                verbs:pause --qps 2 --swaps 2
                verbs:soak --swaps 4
                """);

        assertThat(outcome.err()).doesNotContain("refused");
        assertThat(outcome.status()).as(outcome.err()).isZero();
    }
}
