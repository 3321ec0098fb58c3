package io.hotverbs.core.trust;

import io.hotverbs.core.wiring.Dependencies;
import io.hotverbs.verbs.internal.Reasons;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.io.IOException;
import java.security.CodeSigner;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.resource.Namespace;

/** Judges installed bundles by one policy. It is thread-safe, and holds no lock while it calls the framework. */
final class Admission {
    /** The header of a bundle that makes other bundles from code which is already running, as the workloads do. */
    private static final String MAKES_BUNDLES = "Hotverbs-Makes-Bundles";

    final Policy policy;
    private final BundleContext core;
    private final Installation installation;

    /** Who has signed each revision. It outlasts a policy, because a revision cannot be read once it is updated. */
    private final Map<BundleRevision, List<CodeSigner>> signers;

    private final Set<BundleRevision> homeMade;
    private final Map<BundleRevision, Verdict> verdicts = weakMap();

    private record Verdict(Optional<String> objection) {}

    Admission(BundleContext core, Policy policy) throws IOException {
        this.core = core;
        this.policy = policy;
        installation = new Installation(core);
        signers = weakMap();
        homeMade = Collections.newSetFromMap(weakMap());
    }

    /** A home-made bundle may be the copy of one that other certificates refuse. */
    Admission(Admission last, Policy policy) {
        this.core = last.core;
        this.policy = policy;
        installation = last.installation;
        signers = last.signers;
        homeMade = policy.trustsTheSameAs(last.policy) ? last.homeMade : Collections.newSetFromMap(weakMap());
    }

    private static <V> Map<BundleRevision, V> weakMap() {
        return Collections.synchronizedMap(new WeakHashMap<>());
    }

    static String nameOf(BundleRevision revision) {
        return "bundle " + revision.getBundle().getBundleId() + " (" + revision.getSymbolicName() + " "
                + revision.getVersion() + ")";
    }

    /** {@code installer} is the bundle whose context was used. */
    void onInstalled(Bundle bundle, Bundle installer) {
        BundleRevision maker = installer.adapt(BundleRevision.class);
        if (maker != null
                && Boolean.parseBoolean(installer.getHeaders("").get(MAKES_BUNDLES))
                && objectionToContent(maker).isEmpty()) {
            homeMade.add(bundle.adapt(BundleRevision.class));
        }
    }

    /** Returns whether it must pass, and all that it is wired to. */
    boolean isGuarded(BundleRevision revision) {
        return installation.ownsFramework
                || Stream.of(Provider.NAMESPACE, ProviderExtension.NAMESPACE)
                        .anyMatch(namespace ->
                                !revision.getCapabilities(namespace).isEmpty());
    }

    Optional<String> objectionTo(BundleRevision revision) {
        return objectionToContent(revision)
                .or(() -> needsOf(revision)
                        .flatMap(
                                needed -> objectionToContent(needed)
                                        .map(why -> "it needs " + nameOf(needed) + ", which is refused: " + why)
                                        .stream())
                        .findFirst());
    }

    /** What the core itself is wired to is left out, since nothing could run without it. */
    private Stream<BundleRevision> needsOf(BundleRevision revision) {
        BundleWiring wiring = revision.getWiring();
        if (wiring == null) {
            return refusedWithoutAlternative(revision);
        }
        Set<BundleWiring> needed = Dependencies.of(wiring);
        needed.removeAll(Dependencies.ofCore(core));
        return needed.stream().map(BundleWiring::getRevision);
    }

    private Stream<BundleRevision> refusedWithoutAlternative(BundleRevision unresolved) {
        FrameworkWiring framework = core.getBundle(Constants.SYSTEM_BUNDLE_ID).adapt(FrameworkWiring.class);
        return unresolved.getRequirements(null).stream()
                .filter(need -> !need.getDirectives().containsKey(Namespace.REQUIREMENT_RESOLUTION_DIRECTIVE)
                        || need.getDirectives().containsValue(Namespace.RESOLUTION_MANDATORY))
                .map(need -> framework.findProviders(need).stream()
                        .map(BundleCapability::getRevision)
                        .toList())
                .filter(offers -> offers.stream()
                        .allMatch(offer -> objectionToContent(offer).isPresent()))
                .flatMap(List::stream);
    }

    Optional<String> objectionToContent(BundleRevision revision) {
        if (installation.has(revision) || homeMade.contains(revision)) {
            return Optional.empty();
        }
        Verdict verdict = verdicts.get(revision);
        if (verdict == null) {
            verdict = new Verdict(judge(revision));
            verdicts.put(revision, verdict);
        }
        return verdict.objection();
    }

    private Optional<String> judge(BundleRevision revision) {
        try {
            policy.requireTrusted(signersOf(revision));
            if (policy.needsSignature() && revision.getBundle().getLocation().contains("reference:")) {
                throw new IOException("it was installed by reference, so its file could change after the check");
            }
            return Optional.empty();
        } catch (IOException | IllegalStateException refusal) {
            return Optional.of(Reasons.of(refusal));
        }
    }

    private List<CodeSigner> signersOf(BundleRevision revision) throws IOException {
        List<CodeSigner> known = signers.get(revision);
        if (known != null) {
            return known;
        }
        if (isCurrent(revision)) {
            byte[] jar = BundleJar.of(revision.getBundle());
            if (isCurrent(revision)) {
                List<CodeSigner> found = JarSignatures.signersOf(jar, policy.scratch());
                signers.put(revision, found);
                return found;
            }
        }
        if (policy.needsSignature()) {
            throw new IOException("it was updated or uninstalled before it could be checked; refresh it");
        }
        return List.of();
    }

    private static boolean isCurrent(BundleRevision revision) {
        Bundle bundle = revision.getBundle();
        return bundle.getState() != Bundle.UNINSTALLED && revision.equals(bundle.adapt(BundleRevision.class));
    }
}
