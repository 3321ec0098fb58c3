package io.hotverbs.core.trust;

import io.hotverbs.core.jars.JarCheck;
import io.hotverbs.verbs.VerbsException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whose jars may run, by one reading of the settings. With neither {@code trusted} nor {@code fault}, anyone's may.
 *
 * @param fault why the settings cannot be used, in which case nobody's jars may run
 * @param readAt makes each reading of certificates a new policy, since one may have expired meanwhile
 */
record Policy(
        Path scratch,
        @Nullable TrustedSigners trusted,
        @Nullable String fault,
        @Nullable Instant readAt) implements JarCheck {

    static Policy read(Map<String, Object> settings, @Nullable String frameworkProperty, Path scratch) {
        String cause;
        try {
            Optional<Path> place = TrustSettings.certificates(settings, frameworkProperty);
            return place.isEmpty()
                    ? new Policy(scratch, null, null, null)
                    : new Policy(scratch, new TrustedSigners(Certificates.in(place.get())), null, Instant.now());
        } catch (VerbsException refusal) {
            cause = refusal.reason();
        } catch (AccessDeniedException denied) {
            cause = "this user may not read " + denied.getFile();
        } catch (IOException | InvalidPathException unreadable) {
            cause = unreadable.getMessage();
        }
        return new Policy(
                scratch,
                null,
                "no jar from outside the installation may run until " + TrustSettings.PID + " is mended: " + cause,
                null);
    }

    @Override
    public boolean needsSignature() {
        return trusted != null || fault != null;
    }

    @Override
    public void require(byte[] jar) throws IOException {
        requireTrusted(JarSignatures.signersOf(jar, scratch));
    }

    void requireTrusted(List<CodeSigner> signers) throws IOException {
        if (fault != null) {
            throw new IOException(fault);
        }
        if (trusted != null) {
            trusted.requireOneOf(signers);
        }
    }

    boolean trustsTheSameAs(Policy other) {
        return Objects.equals(trusted, other.trusted) && Objects.equals(fault, other.fault);
    }
}
