package io.hotverbs.core;

import static io.hotverbs.verbs.Errno.EEXIST;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EIO;
import static io.hotverbs.verbs.Errno.ENOENT;

import io.hotverbs.core.swap.Addon;
import io.hotverbs.core.swap.ProviderManifest;
import io.hotverbs.verbs.VerbsException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/** A provider bundle that an operator names by its file. */
final class ProviderJar {
    private ProviderJar() {}

    /** Installs and starts the bundle for {@code use}, and uninstalls it again if that fails. */
    static <T> T installFor(BundleContext context, Path jar, Function<Bundle, T> use) {
        Bundle bundle = install(context, jar);
        try {
            // Read first, so that a bundle which is no provider never runs.
            if (!Addon.isDeclaredBy(bundle)) {
                ProviderManifest.of(bundle);
            }
            bundle.start();
            return use.apply(bundle);
        } catch (BundleException failure) {
            throw uninstall(
                    bundle, new VerbsException(EINVAL, "cannot start " + jar + ": " + failure.getMessage(), failure));
        } catch (VerbsException refusal) {
            throw uninstall(bundle, refusal);
        }
    }

    private static Bundle install(BundleContext context, Path jar) {
        if (!Files.isRegularFile(jar)) {
            throw new VerbsException(ENOENT, "there is no file " + jar);
        }
        // A new location each time, or a changed jar under an old name would be taken for the bundle already installed.
        try (InputStream content = Files.newInputStream(jar)) {
            return context.installBundle(jar.toUri() + "#" + UUID.randomUUID(), content);
        } catch (IOException failure) {
            throw new VerbsException(EIO, "cannot read " + jar + ": " + failure, failure);
        } catch (BundleException failure) {
            if (failure.getType() == BundleException.DUPLICATE_BUNDLE_ERROR) {
                throw new VerbsException(
                        EEXIST, "the version in " + jar + " is installed already; swap to it as NAME:VERSION", failure);
            }
            Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
            throw new VerbsException(EINVAL, jar + " is not a usable bundle: " + cause.getMessage(), failure);
        }
    }

    private static VerbsException uninstall(Bundle bundle, VerbsException reason) {
        try {
            bundle.uninstall();
        } catch (BundleException failure) {
            reason.addSuppressed(failure);
        }
        return reason;
    }
}
