package io.hotverbs.itest.osgi;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.ZipFile;
import jdk.security.jarsigner.JarSigner;
import org.jspecify.annotations.Nullable;

/** Keys for tests. keytool makes each at its first use, and it is kept in the build's folder for a day. */
enum Signer {
    VENDOR(null, ""),
    STRANGER(null, ""),
    EXPIRED(null, "-startdate -100d"),
    AUTHORITY(null, "-ext bc:c"),
    ISSUED(AUTHORITY, "-ext eku=codeSigning"),
    WEB_SERVER(AUTHORITY, "-ext eku=serverAuth"),
    ISSUED_BY_VENDOR(VENDOR, "");

    private static final String PASSWORD = "for-tests";
    private static final Path KEYS = Path.of("target", "signers.p12");

    private final @Nullable Signer issuer;
    private final String options;

    Signer(@Nullable Signer issuer, String options) {
        this.issuer = issuer;
        this.options = options;
    }

    private KeyStore.PrivateKeyEntry key() throws IOException, GeneralSecurityException, InterruptedException {
        if (Files.exists(KEYS)
                && Files.getLastModifiedTime(KEYS)
                        .toInstant()
                        .isBefore(Instant.now().minus(Duration.ofDays(1)))) {
            Files.delete(KEYS);
        }
        if (!Files.exists(KEYS) || !store().containsAlias(name())) {
            generate();
        }
        return (KeyStore.PrivateKeyEntry)
                store().getEntry(name(), new KeyStore.PasswordProtection(PASSWORD.toCharArray()));
    }

    private static KeyStore store() throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(KEYS.toFile(), PASSWORD.toCharArray());
    }

    private void generate() throws IOException, GeneralSecurityException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
        String arguments = "-genkeypair -keyalg EC -keystore %s -storepass %s -alias %s -dname CN=%3$s %s"
                .formatted(KEYS, PASSWORD, name(), options);
        command.addAll(List.of(arguments.strip().split(" ", -1)));
        if (issuer != null) {
            issuer.key();
            command.addAll(List.of("-signer", issuer.name()));
        }
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = keytool.inputReader().readAllAsString();
        if (keytool.waitFor() != 0) {
            throw new IOException(output);
        }
    }

    byte[] der() throws Exception {
        return key().getCertificate().getEncoded();
    }

    String pem() throws Exception {
        return "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der())
                + "\n-----END CERTIFICATE-----\n";
    }

    /** Returns a signed copy, beside the jar. */
    Path sign(Path jar) throws Exception {
        return sign(jar, "SHA-256");
    }

    Path sign(Path jar, String digest) throws Exception {
        Path signed = Files.createTempFile(jar.getParent(), "signed", ".jar");
        try (var in = new ZipFile(jar.toFile());
                OutputStream out = Files.newOutputStream(signed)) {
            String file = name().substring(0, Math.min(8, name().length()));
            new JarSigner.Builder(key())
                    .signerName(file)
                    .digestAlgorithm(digest)
                    .build()
                    .sign(in, out);
        }
        return signed;
    }
}
