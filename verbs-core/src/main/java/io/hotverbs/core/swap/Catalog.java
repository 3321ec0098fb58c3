package io.hotverbs.core.swap;

import static io.hotverbs.verbs.Errno.ENOENT;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Provider;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;

/** The providers and extensions that are registered now. It is thread-safe. */
public final class Catalog {

    private final BundleContext context;
    private final Map<ServiceReference<?>, Candidate> providers = new ConcurrentHashMap<>();
    private final Map<ServiceReference<?>, Addon> extensions = new ConcurrentHashMap<>();

    public Catalog(BundleContext context) {
        this.context = context;
    }

    public void addProvider(ServiceReference<Provider> reference) {
        providers.put(
                reference,
                new Candidate(new Offer<>(context, reference), ProviderManifest.of(reference.getBundle()), null));
    }

    public void addExtension(ServiceReference<ProviderExtension> reference) {
        extensions.put(reference, Addon.of(new Offer<>(context, reference), reference.getBundle()));
    }

    /** From now on every candidate that has this service {@linkplain Candidate#isWithdrawn is withdrawn}. */
    public void remove(ServiceReference<?> reference) {
        Optional.ofNullable(providers.remove(reference))
                .ifPresent(gone -> gone.provider().withdraw());
        Optional.ofNullable(extensions.remove(reference))
                .ifPresent(gone -> gone.offer().withdraw());
    }

    /** Returns the providers without extensions: the highest version first and, among equals, the one installed last. */
    public List<Candidate> providers() {
        return providers.values().stream()
                .sorted(Comparator.comparing(
                                (Candidate candidate) -> candidate.manifest().version())
                        .thenComparingLong(candidate -> candidate.provider().bundleId())
                        .reversed())
                .toList();
    }

    /** Returns the extensions in the same order. */
    public List<Addon> extensions() {
        return extensions.values().stream()
                .sorted(Comparator.comparing(Addon::version)
                        .thenComparingLong(addon -> addon.offer().bundleId())
                        .reversed())
                .toList();
    }

    /**
     * Returns each provider with each of its extensions, and then with none. The provider and the extension that a
     * device had last come before their like, so that replacing one leaves the other alone.
     */
    public List<Candidate> candidates(@Nullable Candidate last) {
        return all(last)
                .sorted(Comparator.comparing(
                        candidate -> last == null || !last.provider().equals(candidate.provider())))
                .toList();
    }

    private Stream<Candidate> all(@Nullable Candidate last) {
        List<Addon> addons = extensions().stream()
                .sorted(Comparator.comparing(addon -> last == null || !addon.equals(last.extension())))
                .toList();
        return providers().stream()
                .flatMap(bare -> Stream.concat(
                        addons.stream()
                                .filter(addon ->
                                        addon.provider().equals(bare.manifest().name()))
                                .map(bare::with),
                        Stream.of(bare)));
    }

    /** Returns those that {@code NAME} or {@code NAME:VERSION} of a provider or extension means, best first, or throws {@code ENOENT}. */
    public List<Candidate> named(String wanted, @Nullable Candidate last) {
        Stream<Candidate> byProvider = all(last)
                .filter(candidate -> means(
                        wanted,
                        candidate.manifest().name(),
                        candidate.manifest().id()));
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
            throw new VerbsException(ENOENT, "no active provider is named '" + wanted + "'; there are " + ids);
        }
        return named;
    }

    private static boolean means(String wanted, String name, String id) {
        // A version may leave out its trailing zeros.
        return Stream.of(wanted, wanted + ".0", wanted + ".0.0").anyMatch(id::equalsIgnoreCase)
                || name.equalsIgnoreCase(wanted);
    }
}
