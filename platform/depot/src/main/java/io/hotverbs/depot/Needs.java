package io.hotverbs.depot;

import aQute.bnd.osgi.repository.ResourcesRepository;
import aQute.bnd.osgi.resource.ResourceUtils;
import io.hotverbs.core.jars.Trust;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.Reasons;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.resource.Capability;
import org.osgi.resource.Namespace;
import org.osgi.resource.Requirement;
import org.osgi.resource.Resource;
import org.osgi.resource.Wiring;
import org.osgi.service.resolver.HostedCapability;
import org.osgi.service.resolver.ResolutionException;
import org.osgi.service.resolver.ResolveContext;
import org.osgi.service.resolver.Resolver;

/** Works out which other jars one needs. What is installed is preferred, and then the highest version. */
final class Needs extends ResolveContext {
    private final BundleContext context;
    private final Trust trust;
    private final Listing wanted;
    private final List<Listing> stock;
    private final ResourcesRepository repository;

    Needs(BundleContext context, Trust trust, Listing wanted, List<Listing> stock) {
        this.context = context;
        this.trust = trust;
        this.wanted = wanted;
        Set<String> installed = Stream.of(context.getBundles())
                .map(bundle -> bundle.getSymbolicName() + " " + bundle.getVersion())
                .collect(Collectors.toSet());
        // An older hardware bundle, say, would find every real card a second time.
        Set<String> singletons = Stream.of(context.getBundles())
                .filter(Needs::isSingleton)
                .map(Bundle::getSymbolicName)
                .collect(Collectors.toSet());
        this.stock = stock.stream()
                .filter(jar -> !jar.identity().equals(wanted.identity()) && !installed.contains(jar.identity()))
                .filter(jar -> !singletons.contains(ResourceUtils.getIdentity(jar.resource())))
                .toList();
        this.repository = new ResourcesRepository(Stream.concat(Stream.of(wanted), this.stock.stream())
                .map(Listing::resource)
                .toList());
    }

    private static boolean isSingleton(Bundle bundle) {
        return String.valueOf(bundle.getHeaders("").get(Constants.BUNDLE_SYMBOLICNAME))
                .matches(".*singleton:=\"?true.*");
    }

    /** Returns the capabilities that meet a requirement, of the installed bundles that are not refused. */
    static List<Capability> installedProviders(BundleContext context, Trust trust, Requirement requirement) {
        return context
                .getBundle(Constants.SYSTEM_BUNDLE_ID)
                .adapt(FrameworkWiring.class)
                .findProviders(requirement)
                .stream()
                .filter(offered -> trust.objectionTo(offered.getRevision()).isEmpty())
                .map(Capability.class::cast)
                .toList();
    }

    /** Returns what other jars offer for a requirement, leaving out those that could not be resolved themselves. */
    List<Capability> usableProviders(Requirement requirement, Resolver resolver) {
        return findProviders(requirement).stream()
                .filter(offered -> stock.stream()
                        .filter(jar -> jar.resource().equals(offered.getResource()))
                        .allMatch(jar -> new Needs(context, trust, jar, stock).canBeResolved(resolver)))
                .toList();
    }

    private boolean canBeResolved(Resolver resolver) {
        try {
            resolver.resolve(this);
            return true;
        } catch (ResolutionException _) {
            return false;
        }
    }

    List<Listing> resolveWith(Resolver resolver) {
        try {
            Set<Resource> used = resolver.resolve(this).keySet();
            return stock.stream().filter(jar -> used.contains(jar.resource())).toList();
        } catch (ResolutionException failure) {
            throw new VerbsException(
                    Errno.ENOENT, wanted.origin() + " cannot be resolved: " + Reasons.of(failure), failure);
        }
    }

    @Override
    public Collection<Resource> getMandatoryResources() {
        return List.of(wanted.resource());
    }

    @Override
    public List<Capability> findProviders(Requirement requirement) {
        List<Capability> found = new ArrayList<>(installedProviders(context, trust, requirement));
        if (!Namespace.RESOLUTION_OPTIONAL.equals(
                requirement.getDirectives().get(Namespace.REQUIREMENT_RESOLUTION_DIRECTIVE))) {
            repository.findProvider(requirement).stream()
                    .sorted(Comparator.comparing(Capability::getResource, ResourceUtils.IDENTITY_VERSION_COMPARATOR)
                            .reversed())
                    .forEach(found::add);
        }
        return found;
    }

    @Override
    public int insertHostedCapability(List<Capability> capabilities, HostedCapability hosted) {
        capabilities.add(hosted);
        return capabilities.size() - 1;
    }

    @Override
    public boolean isEffective(Requirement requirement) {
        return Namespace.EFFECTIVE_RESOLVE.equals(ResourceUtils.getEffective(requirement.getDirectives()));
    }

    @Override
    public Map<Resource, Wiring> getWirings() {
        return Stream.of(context.getBundles())
                .map(bundle -> bundle.adapt(BundleWiring.class))
                .filter(Objects::nonNull)
                .collect(Collectors.toMap(BundleWiring::getResource, wiring -> wiring));
    }
}
