package io.hotverbs.core.swap;

import io.hotverbs.core.jars.ProviderJar;
import io.hotverbs.core.jars.Trust;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.Version;
import org.osgi.framework.wiring.BundleRevision;

/** The providers and extensions that there are now, installed or still in jars. It is thread-safe. */
public final class Catalog {
    final BundleContext context;
    final Trust trust;
    private final Map<ServiceReference<?>, Candidate> providers = new ConcurrentHashMap<>();
    private final Map<ServiceReference<?>, Addon> extensions = new ConcurrentHashMap<>();
    private volatile Jars jars = Jars.NONE;

    private record Jars(List<Candidate> providers, List<Addon> extensions, List<String> problems) {
        static final Jars NONE = new Jars(List.of(), List.of(), List.of());
    }

    public Catalog(BundleContext context, Trust trust) {
        this.trust = trust;
        this.context = context;
        Trial.sweep(context);
    }

    /** Returns the provider's id. */
    public String addProvider(ServiceReference<Provider> reference) {
        requireTrusted(reference.getBundle());
        var added = new Candidate(
                new Offer.Registered<>(context, reference),
                ProviderManifest.of(Manifests.of(reference.getBundle())),
                null);
        providers.put(reference, added);
        return added.id();
    }

    /** Returns the extension's id. */
    public String addExtension(ServiceReference<ProviderExtension> reference) {
        requireTrusted(reference.getBundle());
        Addon added = Addon.of(new Offer.Registered<>(context, reference), Manifests.of(reference.getBundle()));
        extensions.put(reference, added);
        return added.id();
    }

    /** A refused bundle cannot be resolved, but it may have been resolved before it was refused. */
    void requireTrusted(Bundle bundle) {
        trust.objectionTo(bundle.adapt(BundleRevision.class)).ifPresent(why -> {
            throw new VerbsException(Errno.EACCES, why);
        });
    }

    /** From now on every candidate that has this service {@linkplain Candidate#isWithdrawn is withdrawn}. */
    public void remove(ServiceReference<?> reference) {
        Stream.<Offer<?>>concat(
                        Stream.ofNullable(providers.remove(reference)).map(Candidate::provider),
                        Stream.ofNullable(extensions.remove(reference)).map(Addon::offer))
                .forEach(offer -> ((Offer.Registered<?>) offer).withdraw());
    }

    /** Replaces the known jars, and returns the ids of those that are new, the highest version first. */
    public synchronized List<String> setJars(List<ProviderJar> found) {
        Jars before = jars;
        var now = new Jars(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (ProviderJar jar : found) {
            try {
                if (Addon.isDeclaredBy(jar.resource())) {
                    now.extensions().add(Addon.of(new Offer.Jar<>(jar), jar.resource()));
                } else {
                    now.providers().add(new Candidate(new Offer.Jar<>(jar), ProviderManifest.of(jar.resource()), null));
                }
            } catch (VerbsException unreadable) {
                now.problems().add(jar.origin() + ": " + unreadable.reason());
            }
        }
        jars = now;
        return jarIdsBut(before);
    }

    /** Returns the ids of the jars that are not installed, the highest first. */
    public List<String> jarIds() {
        return jarIdsBut(Jars.NONE);
    }

    private List<String> jarIdsBut(Jars known) {
        return Stream.concat(
                        providers().stream()
                                .filter(provider -> provider.needsInstalling()
                                        && !known.providers().contains(provider))
                                .map(Candidate::id),
                        extensions().stream()
                                .filter(addon -> addon.offer() instanceof Offer.Jar<?>
                                        && !known.extensions().contains(addon))
                                .map(Addon::id))
                .toList();
    }

    /** Returns the jars that cannot be read, and the installed providers and extensions that an upgrade has left unable to start. */
    public List<String> problems() {
        Stream<String> stranded = Stream.of(context.getBundles())
                .filter(bundle -> bundle.getState() == Bundle.INSTALLED && Manifests.drivesCards(bundle))
                .flatMap(bundle ->
                        Imports.of(bundle, context)
                                .objection(bundle.getSymbolicName() + " " + bundle.getVersion())
                                .stream());
        return Stream.concat(jars.problems().stream(), stranded).toList();
    }

    /** Returns the providers without extensions: the highest version first and, among equals, the one installed last. */
    public List<Candidate> providers() {
        return ranked(
                providers.values(),
                jars.providers(),
                Candidate::provider,
                provider -> provider.manifest().version());
    }

    /** Returns the extensions in the same order. */
    public List<Addon> extensions() {
        return ranked(extensions.values(), jars.extensions(), Addon::offer, Addon::version);
    }

    private <T> List<T> ranked(
            Collection<T> registered, List<T> inJars, Function<T, Offer<?>> offer, Function<T, Version> version) {
        return Stream.concat(registered.stream(), inJars.stream().filter(entry -> !isInstalled(offer.apply(entry))))
                .sorted(Comparator.comparing(version)
                        .thenComparingLong(entry -> offer.apply(entry).bundleId())
                        .reversed())
                .toList();
    }

    /** Such a jar stays hidden even while its bundle is stopped, since somebody meant that. */
    private boolean isInstalled(Offer<?> offer) {
        return offer instanceof Offer.Jar<?>(ProviderJar jar)
                && Stream.of(context.getBundles()).anyMatch(bundle -> Manifests.describes(jar.resource(), bundle));
    }

    /**
     * Returns each provider with each of its extensions, and then with none. The provider and the extension that a
     * device had last come before their like, so that replacing one leaves the other alone. After those, what is installed comes before a jar, which may be the very one
     * that somebody has just uninstalled.
     */
    public List<Candidate> candidates(@Nullable Candidate last) {
        return byVersion(last).stream()
                .sorted(Comparator.comparing((Candidate candidate) ->
                                last == null || !last.provider().equals(candidate.provider()))
                        .thenComparing(candidate -> last != null && candidate.needsInstalling()))
                .toList();
    }

    /** As {@link #candidates}, but the provider that the device had last has no advantage. */
    public List<Candidate> byVersion(@Nullable Candidate last) {
        List<Addon> addons = extensions().stream()
                .sorted(Comparator.comparing(addon -> last == null || !addon.equals(last.extension())))
                .toList();
        return providers().stream()
                .flatMap(bare -> Stream.concat(
                        addons.stream()
                                .filter(addon ->
                                        addon.provider().equals(bare.manifest().name()))
                                .map(bare::with),
                        Stream.of(bare)))
                .toList();
    }

    /**
     * Returns those that are meant, best first, or throws {@code ENOENT}. {@code given} is {@code NAME} or {@code
     * NAME:VERSION} of a provider or extension, or the id of both together.
     */
    public List<Candidate> named(String given, @Nullable Candidate last) {
        String wanted = updated(given);
        Stream<Candidate> byProvider = byVersion(last).stream()
                .filter(candidate -> means(
                                wanted,
                                candidate.manifest().name(),
                                candidate.manifest().id())
                        || candidate.id().equalsIgnoreCase(wanted));
        Stream<Candidate> byExtension = extensions().stream()
                .filter(addon -> means(wanted, addon.name(), addon.id()))
                .flatMap(addon -> candidates(last).stream().filter(candidate -> addon.equals(candidate.extension())));
        List<Candidate> named = Stream.concat(byProvider, byExtension).toList();
        if (named.isEmpty()) {
            List<String> ids = Stream.concat(
                            providers().stream().map(Candidate::id),
                            extensions().stream().map(Addon::id))
                    .sorted()
                    .toList();
            throw new VerbsException(Errno.ENOENT, "no active provider is named '" + given + "'; there are " + ids);
        }
        return named;
    }

    /**
     * Returns a name or pin in which each version that cannot be had is exchanged for the build that replaces it. That
     * keeps pins and scripts working after an upgrade.
     */
    public String updated(String wanted) {
        String kept = updated(wanted, true);
        // An old provider that is still there is of no use with an extension that has had to be replaced, nor the
        // reverse.
        boolean clashes = kept.contains("+")
                && byVersion(null).stream()
                        .noneMatch(both -> both.id().equalsIgnoreCase(kept)
                                && both.objectionToItsImports().isEmpty());
        return clashes ? updated(wanted, false) : kept;
    }

    private String updated(String wanted, boolean keepsOld) {
        record Build(String id, List<String> replaces, Offer<?> offer) {}
        // The lowest version first, since copies of a build under higher versions have its manifest too.
        List<Build> builds = Stream.concat(
                        providers().reversed().stream()
                                .map(bare ->
                                        new Build(bare.id(), bare.manifest().replaces(), bare.provider())),
                        extensions().reversed().stream()
                                .map(addon -> new Build(addon.id(), addon.replaces(), addon.offer())))
                .toList();
        UnaryOperator<String> update = part -> Stream.concat(
                        builds.stream().filter(build -> keepsOld && meansVersion(part, build.id())),
                        builds.stream()
                                .filter(build -> build.replaces().stream().anyMatch(id -> meansVersion(part, id))))
                .filter(build -> build.offer().imports().missing().isEmpty())
                .findFirst()
                .map(Build::id)
                .orElse(part);
        return Stream.of(wanted.split("\\+", -1)).map(update).collect(Collectors.joining("+"));
    }

    public static boolean means(String wanted, String name, String id) {
        return meansVersion(wanted, id) || name.equalsIgnoreCase(wanted);
    }

    /** A version may leave out its trailing zeros. */
    private static boolean meansVersion(String wanted, String id) {
        return Stream.of(wanted, wanted + ".0", wanted + ".0.0").anyMatch(id::equalsIgnoreCase);
    }
}
