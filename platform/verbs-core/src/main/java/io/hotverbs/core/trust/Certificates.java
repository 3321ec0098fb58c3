package io.hotverbs.core.trust;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hotverbs.verbs.internal.Reasons;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads X.509 certificates from a file or a folder. */
final class Certificates {
    private static final int MOST_MEBIBYTES = 1;
    private static final int OTHERS_WRITE = 0022;
    private static final int STICKY = 01000;

    private static final Pattern PEM =
            Pattern.compile("-----BEGIN (?:(?:X509 )?CERTIFICATE|PKCS7)-----([^-]*+)(-----END)?");
    private static final Pattern CERTIFICATE_FILE = Pattern.compile("(?is).*\\.(pem|crt|cer|cert|der|p7b)");

    private Certificates() {}

    /** Returns at least one, or throws with a message that names the file. */
    static Set<X509Certificate> in(Path place) throws IOException {
        if (!Files.exists(place)) {
            throw new IOException(place + " does not exist");
        }
        boolean isFolder = Files.isDirectory(place);
        if (isFolder) {
            requireProtected(place, false);
        }
        Set<X509Certificate> found = new HashSet<>();
        for (Path file : isFolder ? filesIn(place) : List.of(place)) {
            try {
                found.addAll(parse(bytesOf(file)));
                requireProtected(file);
            } catch (CertificateException | IllegalArgumentException unreadable) {
                // A Kubernetes secret may have a key or a README beside its certificates.
                if (!isFolder || CERTIFICATE_FILE.matcher(file.toString()).matches()) {
                    throw new IOException(
                            file + " is no certificate in PEM or DER: " + Reasons.of(unreadable), unreadable);
                }
            }
        }
        if (found.isEmpty()) {
            throw new IOException(place + " holds no certificate");
        }
        return Set.copyOf(found);
    }

    /** Kubernetes keeps the real files in folders whose names start with dots, and links to them. */
    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> !String.valueOf(file.getFileName()).startsWith(".") && !Files.isDirectory(file))
                    .sorted()
                    .toList();
        }
    }

    private static byte[] bytesOf(Path file) throws IOException, CertificateException {
        if (!Files.isRegularFile(file) || Files.size(file) > MOST_MEBIBYTES << 20) {
            throw new CertificateException("it is not a file of up to " + MOST_MEBIBYTES + " MiB");
        }
        return Files.readAllBytes(file);
    }

    /** The JDK stumbles over a byte-order mark, UTF-16, indentation and keys, so it gets each PEM block alone. */
    private static List<X509Certificate> parse(byte[] file) throws CertificateException {
        List<X509Certificate> found = new ArrayList<>();
        Matcher block = PEM.matcher(new String(file, ISO_8859_1).replace("\0", ""));
        while (block.find()) {
            if (block.group(2) == null) {
                throw new CertificateException("a certificate has no END line");
            }
            found.addAll(decode(Base64.getMimeDecoder().decode(block.group(1))));
        }
        return found.isEmpty() ? decode(file) : found;
    }

    private static List<X509Certificate> decode(byte[] der) throws CertificateException {
        List<X509Certificate> found =
                CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(der)).stream()
                        .map(X509Certificate.class::cast)
                        .toList();
        if (found.isEmpty()) {
            throw new CertificateException("it is empty");
        }
        return found;
    }

    /** Whoever can replace a certificate can sign jars. */
    private static void requireProtected(Path file) throws IOException {
        requireProtected(file, false);
        for (Path way : List.of(file.toAbsolutePath(), file.toRealPath())) {
            Path folder = way.getParent();
            if (folder != null) {
                requireProtected(folder, true);
            }
        }
    }

    /** Kubernetes mounts a secret with the mode 1777, but read-only. */
    private static void requireProtected(Path path, boolean mayBeSticky) throws IOException {
        int mode = (int) Files.getAttribute(path, "unix:mode");
        if ((mode & OTHERS_WRITE) != 0
                && !(mayBeSticky && (mode & STICKY) != 0)
                && !Files.getFileStore(path).isReadOnly()) {
            throw new IOException(
                    "other users can write " + path + "; mend that with chmod go-w, or mount it read-only");
        }
    }
}
