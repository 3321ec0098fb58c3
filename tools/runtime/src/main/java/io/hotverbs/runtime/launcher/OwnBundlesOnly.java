package io.hotverbs.runtime.launcher;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Lets only the installation's bundles resolve while the core is not there to check signatures. Otherwise a bundle in
 * the data folder could attach itself to the core, or export a package that the core imports.
 */
final class OwnBundlesOnly implements ResolverHookFactory, ResolverHook {
    private static final String CORES_HOOK = "(hotverbs.guard=true)";

    private final BundleContext context;
    private final OwnBundles own;

    OwnBundlesOnly(BundleContext context, OwnBundles own) {
        this.context = context;
        this.own = own;
    }

    @Override
    public @Nullable ResolverHook begin(Collection<BundleRevision> triggers) {
        if (isCoreChecking()) {
            return null;
        }
        if (!triggers.stream().allMatch(this::isOwn)) {
            throw new SecurityException("verbs-core is not running, so no signature can be checked");
        }
        return this;
    }

    private boolean isCoreChecking() {
        try {
            return !context.getServiceReferences(ResolverHookFactory.class, CORES_HOOK)
                    .isEmpty();
        } catch (InvalidSyntaxException impossible) {
            throw new AssertionError("the filter is a constant", impossible);
        }
    }

    private boolean isOwn(BundleRevision revision) {
        return own.has(revision.getBundle());
    }

    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        candidates.removeIf(offered -> !isOwn(requirement.getRevision()) || !isOwn(offered.getRevision()));
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    /** Or a bundle with the name of one of ours could keep that from resolving. */
    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {
        collisions.removeIf(other -> !isOwn(other.getRevision()) || !isOwn(singleton.getRevision()));
    }

    @Override
    public void end() {}
}
