package io.hotverbs.core.swap;

import io.hotverbs.core.handover.Deadline;
import io.hotverbs.core.jars.Checksums;
import io.hotverbs.core.jars.ProviderJar;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Reasons;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.wiring.BundleRevision;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bundles that one swap installs. Unless it succeeds, they are uninstalled again. */
final class Trial implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Trial.class);

    /** The name of a file that a bundle has in its data area once its trial is over. */
    private static final String KEPT = "hotverbs-kept";

    private final Catalog catalog;
    private final Deadline deadline;
    private final Deque<Bundle> installed = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    Trial(Catalog catalog, Deadline deadline) {
        this.catalog = catalog;
        this.deadline = deadline;
    }

    /** Returns the candidate as it is once its jars are installed and started. */
    Candidate load(Candidate candidate) {
        if (!candidate.needsInstalling()) {
            return candidate;
        }
        deadline.run(() -> {
            candidate.jars().forEach(jar -> jar.install(this::add));
            return startAll();
        });
        return catalog.byVersion(null).stream()
                .filter(loaded -> !loaded.needsInstalling() && loaded.id().equals(candidate.id()))
                .findFirst()
                .orElseThrow(
                        () -> new VerbsException(Errno.EINVAL, candidate.id() + " started, but registered no service"));
    }

    /** Installs a jar, and refuses it if it is no provider or extension. None of its code runs yet. */
    Bundle installProvider(Path jar) {
        return deadline.run(() -> {
            Bundle bundle = install(jar);
            add(bundle);
            requireProvider(jar, bundle);
            catalog.requireTrusted(bundle);
            return bundle;
        });
    }

    /** Starts what {@link #installProvider} has installed from {@code jar}, and returns the candidates that have it. */
    List<Candidate> start(Bundle bundle, Path jar, @Nullable Candidate last) {
        deadline.run(this::startAll);
        List<Candidate> offered = catalog.candidates(last).stream()
                .filter(candidate -> candidate.hasBundle(bundle.getBundleId()))
                .toList();
        if (offered.isEmpty()) {
            throw new VerbsException(
                    Errno.EINVAL,
                    jar
                            + " started, but registered no provider, and no extension of one that is active; if it threw, the log has the exception");
        }
        return offered;
    }

    /** A step that was left behind at its deadline may still get this far. */
    private void add(Bundle bundle) {
        installed.add(bundle);
        if (closed) {
            close();
            throw new VerbsException(Errno.ETIMEDOUT, "the swap has been given up");
        }
    }

    private Bundle install(Path jar) {
        if (!Files.isRegularFile(jar)) {
            throw new VerbsException(Errno.ENOENT, "there is no file " + jar);
        }
        // A new location each time, or a changed jar under an old name would be taken for the bundle already installed.
        try {
            if (Files.size(jar) > ProviderJar.MOST_MEBIBYTES << 20) {
                throw new IOException("it is larger than " + ProviderJar.MOST_MEBIBYTES + " MiB");
            }
            byte[] content = Files.readAllBytes(jar);
            Checksums.requireAsListed(jar, content);
            catalog.trust.check().require(content);
            return catalog.context.installBundle(
                    ProviderJar.LOCATION + jar.toUri() + "#" + UUID.randomUUID(), new ByteArrayInputStream(content));
        } catch (ZipException failure) {
            throw new VerbsException(
                    Errno.EINVAL, jar + " is truncated, or is no jar: " + Reasons.of(failure), failure);
        } catch (IOException failure) {
            throw new VerbsException(Errno.EIO, "cannot use " + jar + ": " + Reasons.of(failure), failure);
        } catch (BundleException failure) {
            if (failure.getType() == BundleException.DUPLICATE_BUNDLE_ERROR) {
                throw new VerbsException(
                        Errno.EEXIST,
                        "the version in " + jar
                                + " is installed already; start it if need be, and swap to it as NAME:VERSION",
                        failure);
            }
            Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
            throw new VerbsException(Errno.EINVAL, jar + " is not a usable bundle: " + Reasons.of(cause), failure);
        }
    }

    /** Before it starts, so that a bundle which is no provider never runs. */
    private static void requireProvider(Path jar, Bundle bundle) {
        if (bundle.getSymbolicName() == null) {
            throw new VerbsException(Errno.EINVAL, jar + " is not a bundle: its manifest has no Bundle-SymbolicName");
        }
        if (!Addon.isDeclaredBy(Manifests.of(bundle))) {
            ProviderManifest.of(Manifests.of(bundle));
        }
    }

    /** Only for this run of the framework, so that a provider on trial does not come back after a crash. */
    private boolean startAll() {
        installed.forEach(bundle -> start(bundle, Bundle.START_TRANSIENT));
        return true;
    }

    private static void start(Bundle bundle, int options) {
        try {
            if ((bundle.adapt(BundleRevision.class).getTypes() & BundleRevision.TYPE_FRAGMENT) == 0) {
                bundle.start(options);
            }
        } catch (BundleException failure) {
            String cause = failure.getCause() == null ? "" : " " + failure.getCause();
            throw new VerbsException(
                    Errno.EINVAL,
                    "cannot start " + bundle.getSymbolicName() + ": " + Reasons.of(failure) + cause,
                    failure);
        }
    }

    void keep() {
        while (!installed.isEmpty()) {
            Bundle bundle = installed.remove();
            tryTo("keep", bundle, () -> {
                start(bundle, 0);
                markAsKept(bundle);
            });
        }
    }

    @Override
    public void close() {
        closed = true;
        for (Bundle next = installed.pollLast(); next != null; next = installed.pollLast()) {
            Bundle bundle = next;
            tryTo("uninstall", bundle, () -> uninstall(bundle));
        }
    }

    /** Uninstalls the bundles of trials that a kill cut short. */
    static void sweep(BundleContext context) {
        for (Bundle bundle : context.getBundles()) {
            File mark = bundle.getLocation().startsWith(ProviderJar.LOCATION) ? bundle.getDataFile(KEPT) : null;
            if (mark != null && !mark.exists()) {
                uninstall(bundle);
            }
        }
    }

    private static void markAsKept(Bundle bundle) {
        File mark = bundle.getDataFile(KEPT);
        try {
            if (mark != null) {
                Files.write(mark.toPath(), new byte[0]);
            }
        } catch (IOException failure) {
            throw new VerbsException(Errno.EIO, failure.toString(), failure);
        }
    }

    private static void uninstall(Bundle bundle) {
        try {
            bundle.uninstall();
        } catch (BundleException failure) {
            throw new VerbsException(Errno.EIO, Reasons.of(failure), failure);
        }
    }

    /** The swap's outcome is settled, and must not be hidden by this. */
    private void tryTo(String verb, Bundle bundle, Runnable action) {
        try {
            deadline.run(() -> {
                action.run();
                return true;
            });
        } catch (VerbsException | IllegalStateException failure) {
            LOG.warn("Cannot {} {}: {}", verb, PlainText.of(bundle), PlainText.of(Reasons.of(failure)));
        }
    }
}
