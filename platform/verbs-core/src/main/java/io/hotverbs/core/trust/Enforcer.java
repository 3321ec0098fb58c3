package io.hotverbs.core.trust;

import io.hotverbs.core.wiring.Dependencies;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Reasons;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops the bundles that a new policy refuses, and starts those that only the last one refused. */
final class Enforcer {
    private static final Logger LOG = LoggerFactory.getLogger(Enforcer.class);

    private final BundleContext core;

    /** The ids of the bundles that would be running, were they not refused. */
    private final Set<Long> held = ConcurrentHashMap.newKeySet();

    Enforcer(BundleContext core) {
        this.core = core;
    }

    void onRefused(Bundle bundle) {
        held.add(bundle.getBundleId());
    }

    /** Returns each refused bundle, with the reason. */
    List<String> refusals(Admission admission) {
        return revisions()
                .filter(admission::isGuarded)
                .flatMap(revision -> refusalOf(revision, admission))
                .toList();
    }

    private static Stream<String> refusalOf(BundleRevision revision, Admission admission) {
        return admission.objectionTo(revision).map(why -> Admission.nameOf(revision) + ": " + why).stream();
    }

    private Stream<BundleRevision> revisions() {
        return Stream.of(core.getBundles())
                .map(bundle -> bundle.adapt(BundleRevision.class))
                .filter(Objects::nonNull);
    }

    void enforce(Admission admission) {
        Set<BundleWiring> indispensable = Dependencies.ofCore(core);
        List<BundleRevision> refused = revisions()
                .filter(revision -> revision.getWiring() != null && !indispensable.contains(revision.getWiring()))
                .filter(revision -> admission.isGuarded(revision)
                        && admission.objectionTo(revision).isPresent())
                .toList();
        if (refused.isEmpty()) {
            release(admission);
            return;
        }
        refused.stream()
                .flatMap(revision -> refusalOf(revision, admission))
                .forEach(why -> LOG.warn("Stopping {}", PlainText.of(why)));
        List<Bundle> bundles = refused.stream().map(BundleRevision::getBundle).toList();
        bundles.forEach(this::stop);
        // A bundle that stayed resolved could be started again, and others could go on using its classes.
        core.getBundle(Constants.SYSTEM_BUNDLE_ID)
                .adapt(FrameworkWiring.class)
                .refreshBundles(bundles, _ -> release(admission));
    }

    private void stop(Bundle bundle) {
        try {
            if ((bundle.getState() & (Bundle.STARTING | Bundle.ACTIVE)) != 0) {
                onRefused(bundle);
                bundle.stop(Bundle.STOP_TRANSIENT);
            }
        } catch (BundleException | IllegalStateException failure) {
            LOG.warn("Cannot stop {}: {}", PlainText.of(bundle), PlainText.of(Reasons.of(failure)));
        }
    }

    private void release(Admission admission) {
        revisions()
                .filter(revision -> held.contains(revision.getBundle().getBundleId())
                        && admission.objectionTo(revision).isEmpty())
                .map(BundleRevision::getBundle)
                .forEach(this::start);
    }

    private void start(Bundle bundle) {
        try {
            if (bundle.adapt(BundleStartLevel.class).isPersistentlyStarted()) {
                bundle.start(Bundle.START_TRANSIENT);
            }
            held.remove(bundle.getBundleId());
        } catch (BundleException | IllegalStateException failure) {
            LOG.warn("Cannot start {}: {}", PlainText.of(bundle), PlainText.of(Reasons.of(failure)));
        }
    }
}
