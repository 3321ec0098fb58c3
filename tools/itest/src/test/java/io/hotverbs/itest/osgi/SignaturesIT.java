package io.hotverbs.itest.osgi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.jar.JarFile.MANIFEST_NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.SwapMode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;

/** Which jars and which certificate files pass, in the embedded runtime. */
class SignaturesIT {
    private static final String CLASS = "io/hotverbs/provider/sim/SimDriver.class";

    @TempDir
    Path folder;

    @AutoClose
    private Hotverbs hotverbs;

    private Path unsigned;

    @BeforeEach
    void makeJar() throws IOException {
        Path original = folder.resolve("sim.jar");
        try (InputStream in = Hotverbs.class.getResourceAsStream("bundles/provider.sim.jar")) {
            Files.copy(in, original);
        }
        unsigned = Jars.withEntry(
                original, MANIFEST_NAME, text -> text.replaceFirst("Bundle-Version: \\S+", "Bundle-Version: 9.0.0"));
    }

    private void start(Map<String, String> properties) {
        Map<String, String> all = new HashMap<>(properties);
        all.put("hotverbs.default.cards", "false");
        hotverbs = Hotverbs.start(all);
        hotverbs.cards().plug(CardSpec.of("card", "sim"));
    }

    private Path startTrusting(String pem) throws IOException {
        Path certificates = Files.writeString(folder.resolve("trusted.pem"), pem);
        start(Map.of("hotverbs.trust", certificates.toString()));
        return certificates;
    }

    private void assertPasses(Path jar) {
        assertThat(hotverbs.admin().swap("card", jar, SwapMode.DRY_RUN).to()).isEqualTo("sim:9.0.0");
    }

    private void assertSwapRefused(Path jar, String cause) {
        assertThatThrownBy(() -> hotverbs.admin().swap("card", jar)).hasMessageContaining(cause);
    }

    /** In a swap, and also when it is installed directly under a location like the installation's. */
    private void assertRefused(Path jar, String cause) throws Exception {
        assertSwapRefused(jar, cause);
        assertStartRefused(jar, cause);
    }

    private void assertStartRefused(Path jar, String cause) throws Exception {
        Bundle bundle;
        try (InputStream in = Files.newInputStream(jar)) {
            bundle = hotverbs.context().installBundle("hotverbs:" + jar.getFileName(), in);
        }
        assertThatThrownBy(bundle::start).hasMessageContaining(cause);
        assertThat(bundle.getState()).isEqualTo(Bundle.INSTALLED);
        assertThat(hotverbs.admin().match("card").problems()).anyMatch(problem -> problem.contains(cause));
        bundle.uninstall();
    }

    private Path withClaimedSize(Path jar, String name, int size) throws IOException {
        byte[] field = ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(size)
                .array();
        return Jars.withBytes(jar, bytes -> {
            // In the central directory, an entry's size is 22 bytes before its name.
            int at = bytes.lastIndexOf(name) - 22;
            return bytes.substring(0, at) + new String(field, ISO_8859_1) + bytes.substring(at + 4);
        });
    }

    @Test
    void aSignedJarThatWasChangedIsRefusedEvenWithoutTrustedCertificates() throws Exception {
        start(Map.of());
        Path signed = Signer.VENDOR.sign(Jars.withEntry(unsigned, "notes", _ -> "four"));
        assertPasses(unsigned);
        assertPasses(signed);

        assertRefused(Jars.withEntry(signed, CLASS, code -> code + "!"), "digest error for " + CLASS);
        assertRefused(Jars.withEntry(signed, MANIFEST_NAME, text -> text.replace("9.0.0", "9.0.1")), "main attributes");
        assertRefused(
                Jars.withEntry(signed, MANIFEST_NAME, text -> text + "Name: io/\r\nSealed: true\r\n\r\n"),
                "its manifest is not the one");

        assertRefused(Jars.withEntry(signed, "Extra.class", _ -> "code"), "Extra.class was added");
        assertRefused(Jars.withEntry(signed, "Extra.class/", _ -> "code"), "Extra.class/ was added");
        assertRefused(Jars.withEntry(signed, "META-INF/SIG-EXTRA", _ -> "code"), "SIG-EXTRA was added");
        assertRefused(Jars.withEntry(signed, "META-INF/EXTRA.RSA", _ -> "code"), "cannot verify");
        assertRefused(Signer.STRANGER.sign(Jars.withEntry(signed, "extra", _ -> "code")), "after it was signed");
        Path twice =
                Jars.withBytes(Jars.withEntry(signed, "no-es", _ -> "evil"), bytes -> bytes.replace("no-es", "notes"));
        assertSwapRefused(twice, "notes is in it twice");
        assertStartRefused(twice, "digest error for notes");
        Path longer = withClaimedSize(Jars.withEntry(signed, "notes", text -> text + " and more"), "notes", 4);
        assertSwapRefused(longer, "notes is not of the size listed");
        assertStartRefused(longer, "digest error for notes");
        assertSwapRefused(Jars.withBytes(signed, bytes -> bytes + "tail"), "bytes before or after");
        assertSwapRefused(Jars.withBytes(signed, bytes -> "head" + bytes), "bytes before or after");

        Path cut = Jars.withEntries(signed, entries -> entries.remove("notes"));
        assertRefused(cut, "notes was removed");
        assertRefused(
                Jars.withEntry(cut, MANIFEST_NAME, text -> text.replaceFirst("(?s)Name: notes.*?\r\n\r\n", "")),
                "after it was signed");
        Path withoutBlock = Jars.withEntries(signed, entries -> entries.remove("META-INF/VENDOR.EC"));
        assertRefused(withoutBlock, "cannot verify");
        assertRefused(
                Jars.withEntries(withoutBlock, entries -> entries.remove("META-INF/VENDOR.SF")),
                "the signature was removed");
        assertSwapRefused(Jars.withBytes(signed, bytes -> bytes.substring(0, bytes.length() - 30)), "truncated");

        assertRefused(Signer.VENDOR.sign(unsigned, "SHA-1"), "algorithm is disabled");
        assertSwapRefused(withClaimedSize(unsigned, CLASS, 300 << 20), "unpacks to more than 256 MiB");
    }

    @Test
    void onlyWhatATrustedCertificateHasSignedPasses() throws Exception {
        startTrusting(Signer.VENDOR.pem());

        assertPasses(Signer.VENDOR.sign(unsigned));
        assertPasses(Signer.VENDOR.sign(Signer.STRANGER.sign(unsigned)));
        assertRefused(unsigned, "it is not signed");
        assertRefused(Signer.STRANGER.sign(unsigned), "signed by CN=STRANGER, whose certificate is not trusted");
        Bundle linked = hotverbs.context()
                .installBundle("reference:" + Signer.VENDOR.sign(unsigned).toUri());
        assertThatThrownBy(linked::start).hasMessageContaining("installed by reference");
    }

    @Test
    @Tag("thorough")
    void aCertificateMustBeCurrentAndIssuedForCodeByAnAuthority() throws Exception {
        startTrusting(Signer.AUTHORITY.pem() + Signer.EXPIRED.pem() + Signer.VENDOR.pem());

        assertPasses(Signer.ISSUED.sign(unsigned));
        assertRefused(Signer.WEB_SERVER.sign(unsigned), "is not for signing code");
        assertRefused(Signer.EXPIRED.sign(unsigned), "is valid only from");
        assertRefused(Signer.ISSUED_BY_VENDOR.sign(unsigned), "is not trusted, nor issued by a trusted CA");
    }

    @Test
    void anUpdateOfAnInstalledBundleNeedsASignatureToo() throws Exception {
        startTrusting(Signer.VENDOR.pem());
        Bundle best = hotverbs.context().getBundle("hotverbs:provider.sim-next");

        try (InputStream in = Files.newInputStream(unsigned)) {
            assertThatThrownBy(() -> best.update(in)).hasMessageContaining("it is not signed");
        }
        await().until(() -> "0.2.0".equals(hotverbs.admin().devices().getFirst().providerVersion()));

        try (InputStream in = Files.newInputStream(Signer.VENDOR.sign(unsigned))) {
            best.update(in);
        }
        best.start();
        assertThat(hotverbs.admin().swap("card", "sim:9").to()).isEqualTo("sim:9.0.0");
    }

    @Test
    void certificatesAreReadHoweverTheyWereSavedAndABrokenFileRefusesAllJars() throws Exception {
        String pem = Signer.VENDOR.pem();
        Path file = startTrusting(pem);
        Path signed = Signer.VENDOR.sign(unsigned);

        for (byte[] saved : List.of(
                Signer.VENDOR.der(),
                ("\ufeff" + pem.replace("\n", "\r\n")).getBytes(UTF_8),
                pem.getBytes(UTF_16),
                ("Old:\n" + Signer.STRANGER.pem() + "New:\n" + pem.indent(4) + "Regards").getBytes(UTF_8))) {
            Files.write(file, saved);
            hotverbs.admin().rescan();
            assertPasses(signed);
        }
        for (String broken : List.of("", "soon", pem + pem.substring(0, 100))) {
            Files.writeString(file, broken);
            hotverbs.admin().rescan();
            assertRefused(signed, file + " is no certificate in PEM or DER");
        }
        Files.setPosixFilePermissions(Files.writeString(file, pem), PosixFilePermissions.fromString("rw-rw-r--"));
        hotverbs.admin().rescan();
        assertRefused(signed, "other users can write " + file);
        Files.delete(file);
        hotverbs.admin().rescan();
        assertRefused(signed, file + " does not exist");

        Path real = Files.createDirectories(file.resolve("..2027_01_01"));
        Files.writeString(real.resolve("tls.crt"), pem);
        Files.writeString(real.resolve("tls.key"), "a key");
        Files.createSymbolicLink(file.resolve("..data"), real.getFileName());
        for (String name : List.of("tls.crt", "tls.key")) {
            Files.createSymbolicLink(file.resolve(name), Path.of("..data", name));
        }
        hotverbs.admin().rescan();
        assertPasses(signed);
    }

    @Test
    void aMisspeltOrEmptySettingRefusesAllJars() {
        start(Map.of());
        Map.of("certificate", "there is no setting 'certificate'", "certificates", "is empty")
                .forEach((setting, cause) -> {
                    hotverbs.configure("io.hotverbs.trust", Map.of(setting, ""));
                    await().until(() -> hotverbs.admin().problems().toString().contains(cause));
                    assertSwapRefused(unsigned, cause);
                });
    }
}
