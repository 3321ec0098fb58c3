package io.hotverbs.core.swap;

import static io.hotverbs.verbs.Errno.ENOENT;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Provider;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.osgi.framework.ServiceReference;

/** The providers that are registered now. It is thread-safe. */
public final class Catalog {
    private static final Comparator<Candidate> BEST_FIRST = Comparator.comparing(
                    (Candidate candidate) -> candidate.manifest().version())
            .thenComparingLong(Candidate::bundleId)
            .reversed();

    private final Map<ServiceReference<Provider>, Candidate> candidates = new ConcurrentHashMap<>();

    public Catalog() {}

    public void add(ServiceReference<Provider> reference, Candidate candidate) {
        candidates.put(reference, candidate);
    }

    public Optional<Candidate> remove(ServiceReference<Provider> reference) {
        return Optional.ofNullable(candidates.remove(reference));
    }

    /** Returns all candidates: the highest version first and, among equals, the one installed last. */
    public List<Candidate> bestFirst() {
        return candidates.values().stream().sorted(BEST_FIRST).toList();
    }

    /** Returns those that {@code NAME} or {@code NAME:VERSION} means, best first, or throws {@code ENOENT}. */
    public List<Candidate> named(String wanted) {
        List<Candidate> all = bestFirst();
        List<Candidate> named = all.stream()
                .filter(candidate -> isNamed(candidate.manifest(), wanted))
                .toList();
        if (named.isEmpty()) {
            List<String> ids = all.stream().map(Candidate::id).toList();
            throw new VerbsException(ENOENT, "no active provider is named '" + wanted + "'; there are " + ids);
        }
        return named;
    }

    private static boolean isNamed(ProviderManifest manifest, String wanted) {
        // A version may leave out its trailing zeros.
        return Stream.of(wanted, wanted + ".0", wanted + ".0.0").anyMatch(manifest.id()::equalsIgnoreCase)
                || manifest.name().equalsIgnoreCase(wanted);
    }
}
