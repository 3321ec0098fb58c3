package io.hotverbs.core.trust;

import io.hotverbs.verbs.internal.Reasons;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds out who has signed a jar. {@link JarFile} verifies the signatures and the digests. It lets entries be added or
 * removed, and takes a jar whose signature it cannot use for an unsigned one, so that is checked here.
 */
final class JarSignatures {
    private static final Pattern SIGNATURE_FILE = Pattern.compile("(?i)META-INF/[^/]*\\.SF");
    private static final Pattern SIGNATURE_BLOCK = Pattern.compile("(?i)META-INF/[^/]*\\.(RSA|DSA|EC)");
    private static final Pattern ENTRY_DIGEST = Pattern.compile("(?i).+-Digest");
    private static final Pattern MANIFEST_DIGEST = Pattern.compile("(?i)(.+)-Digest-Manifest");

    private final JarFile jar;
    private final List<JarEntry> entries;

    private JarSignatures(JarFile jar) {
        this.jar = jar;
        this.entries = jar.stream().toList();
    }

    /**
     * Returns the signers, each of whom has signed all of it, or none if it is unsigned. A copy is made in the private
     * folder {@code scratch}, because only a file can be read through its central directory, as a framework reads it.
     *
     * @throws IOException if it is no jar, or is not as it was signed
     */
    static List<CodeSigner> signersOf(byte[] bytes, Path scratch) throws IOException {
        Path copy = Files.createTempFile(scratch, "verifying", ".jar");
        try {
            ZipLayout.requireTrueSizes(Files.write(copy, bytes));
            try (var jar = new JarFile(copy.toFile())) {
                List<CodeSigner> signers = new JarSignatures(jar).signers();
                if (!signers.isEmpty() && !ZipLayout.isBare(bytes)) {
                    throw changed("there are bytes before or after the archive");
                }
                return signers;
            }
        } catch (SecurityException mismatch) {
            throw changed(Reasons.of(mismatch));
        } catch (IllegalArgumentException malformed) {
            throw new IOException("it is damaged: " + Reasons.of(malformed), malformed);
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    static boolean isPartOfASignature(String name) {
        return SIGNATURE_FILE.matcher(name).matches()
                || SIGNATURE_BLOCK.matcher(name).matches();
    }

    private static IOException changed(String how) {
        return new IOException("it was changed after it was signed: " + how);
    }

    private List<CodeSigner> signers() throws IOException {
        List<String> digested = digestedNames();
        if (entries.stream().noneMatch(entry -> isPartOfASignature(entry.getName()))) {
            if (!digested.isEmpty()) {
                throw changed("its manifest has digests, but the signature was removed");
            }
            return List.of();
        }
        requireEachOnce(digested);
        List<CodeSigner> signers = signersOfManifest();
        for (JarEntry entry : entries) {
            requireSignedBy(signers, entry);
        }
        return signers;
    }

    private List<String> digestedNames() throws IOException {
        return Objects.requireNonNullElseGet(jar.getManifest(), Manifest::new).getEntries().entrySet().stream()
                .filter(section -> section.getValue().keySet().stream()
                        .anyMatch(key -> ENTRY_DIGEST.matcher(key.toString()).matches()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private void requireEachOnce(List<String> signedNames) throws IOException {
        Set<String> present = new HashSet<>();
        for (JarEntry entry : entries) {
            if (!present.add(entry.getName())) {
                throw changed(entry.getName() + " is in it twice");
            }
        }
        for (String name : signedNames) {
            if (!present.contains(name)) {
                throw changed(name + " was removed");
            }
        }
    }

    private List<CodeSigner> signersOfManifest() throws IOException {
        JarEntry manifest = jar.getJarEntry(JarFile.MANIFEST_NAME);
        if (manifest == null) {
            throw changed("its manifest was removed");
        }
        byte[] manifestBytes = read(manifest);
        List<JarEntry> signatureFiles = named(SIGNATURE_FILE);
        List<CodeSigner> signers = signersOf(manifest);
        if (signers.size() != signatureFiles.size()
                || signers.size() != named(SIGNATURE_BLOCK).size()) {
            throw new IOException("it has a signature that Java cannot verify: a part of it is missing or damaged,"
                    + " or its algorithm is disabled, as SHA-1 is");
        }
        for (JarEntry signatureFile : signatureFiles) {
            requireCovers(signatureFile, manifestBytes);
        }
        return signers;
    }

    /** If this digest does not match, the JDK makes do with those sections of the manifest that the signature lists. */
    private void requireCovers(JarEntry signatureFile, byte[] manifest) throws IOException {
        Attributes headers = new Manifest(new ByteArrayInputStream(read(signatureFile))).getMainAttributes();
        boolean isCovered = false;
        for (Object key : headers.keySet()) {
            Matcher algorithm = MANIFEST_DIGEST.matcher(key.toString());
            if (algorithm.matches()) {
                byte[] signed = Base64.getMimeDecoder().decode(headers.getValue(key.toString()));
                if (!MessageDigest.isEqual(signed, digest(algorithm.group(1), manifest))) {
                    throw changed("its manifest is not the one that " + signatureFile.getName() + " covers");
                }
                isCovered = true;
            }
        }
        if (!isCovered) {
            throw new IOException(
                    signatureFile.getName() + " does not cover the whole manifest; sign it without -sectionsonly");
        }
    }

    private static byte[] digest(String algorithm, byte[] bytes) throws IOException {
        try {
            return MessageDigest.getInstance(algorithm).digest(bytes);
        } catch (NoSuchAlgorithmException unknown) {
            throw new IOException("its signature uses the unknown digest " + algorithm, unknown);
        }
    }

    private void requireSignedBy(List<CodeSigner> signers, JarEntry entry) throws IOException {
        String name = entry.getName();
        try (InputStream in = jar.getInputStream(entry)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        // Nothing signs a folder, yet a class loader that looks for A.class is given the content of A.class/.
        boolean isExempt = entry.isDirectory() ? entry.getSize() == 0 : isPartOfASignature(name);
        if (!isExempt && !signersOf(entry).containsAll(signers)) {
            throw changed(name + " was added, or has only a digest whose algorithm is disabled");
        }
    }

    /** They are known once the entry has been read to its end. */
    private static List<CodeSigner> signersOf(JarEntry entry) {
        CodeSigner[] signers = entry.getCodeSigners();
        return signers == null ? List.of() : List.of(signers);
    }

    private byte[] read(JarEntry entry) throws IOException {
        try (InputStream in = jar.getInputStream(entry)) {
            return in.readAllBytes();
        }
    }

    private List<JarEntry> named(Pattern pattern) {
        return entries.stream()
                .filter(entry -> pattern.matcher(entry.getName()).matches())
                .toList();
    }
}
