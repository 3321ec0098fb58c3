package io.hotverbs.core.trust;

import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.framework.Bundle;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/** Keeps refused bundles from being resolved, without which none of their classes can be loaded. */
final class RefusingHook implements ResolverHook {
    private final Admission admission;
    private final List<BundleRevision> refusedTriggers;

    /** Throws if the one bundle to resolve is refused, because only that gets the reason to whoever starts it. */
    RefusingHook(Admission admission, Collection<BundleRevision> triggers, Consumer<Bundle> onRefused) {
        this.admission = admission;
        refusedTriggers = triggers.stream().filter(this::isRefused).toList();
        refusedTriggers.forEach(refused -> onRefused.accept(refused.getBundle()));
        if (triggers.size() == 1 && !refusedTriggers.isEmpty()) {
            BundleRevision refused = refusedTriggers.getFirst();
            throw new SecurityException(Admission.nameOf(refused) + " is refused: "
                    + admission.objectionToContent(refused).orElseThrow());
        }
    }

    private boolean isRefused(BundleRevision revision) {
        return admission.isGuarded(revision)
                && admission.objectionToContent(revision).isPresent();
    }

    /** Once anything is removed here, Felix 7.0.5 also ignores all resolved bundles. So the rest is left to the matches. */
    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {
        candidates.removeAll(refusedTriggers);
    }

    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        BundleRevision requirer = requirement.getRevision();
        candidates.removeIf(offered -> !mayBeWired(requirer, offered.getRevision()));
    }

    /** Either end can run its code in the other, since a fragment requires its host. */
    private boolean mayBeWired(BundleRevision requirer, BundleRevision provider) {
        boolean isFragment = (requirer.getTypes() & BundleRevision.TYPE_FRAGMENT) != 0;
        boolean matters = admission.isGuarded(requirer) || (isFragment && admission.isGuarded(provider));
        return !matters
                || (admission.objectionToContent(requirer).isEmpty()
                        && admission.objectionToContent(provider).isEmpty());
    }

    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {}

    @Override
    public void end() {}
}
