package io.hotverbs.core.swap;

import io.hotverbs.verbs.admin.MatchReport;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains a device's matching. */
public final class Verdicts {
    private final Demands demands;
    private final @Nullable Candidate current;
    private final Map<String, String> failures;
    private final List<Candidate> candidates;
    private final @Nullable Candidate winner;

    private Verdicts(Catalog catalog, Demands demands, @Nullable Candidate current, Map<String, String> failures) {
        this.demands = demands;
        this.current = current;
        this.failures = failures;
        this.candidates = catalog.byVersion(current);
        this.winner = candidates.stream()
                .filter(candidate -> objectionTo(candidate).isEmpty())
                .findFirst()
                .orElse(null);
    }

    /** {@code failures} has, by candidate's id, why the last swap to it failed. */
    public static List<MatchReport.Verdict> of(
            Catalog catalog, Demands demands, @Nullable Candidate current, Map<String, String> failures) {
        var verdicts = new Verdicts(catalog, demands, current, failures);
        return Stream.concat(
                        catalog.providers().stream()
                                .sorted(Comparator.comparing(
                                        provider -> !provider.manifest().drives(demands.card())))
                                .map(verdicts::onProvider),
                        catalog.extensions().stream().map(verdicts::onExtension))
                .toList();
    }

    private MatchReport.Verdict onProvider(Candidate bare) {
        Predicate<Candidate> hasIt = candidate -> candidate.provider().equals(bare.provider());

        return verdict(bare.id(), bare.provider(), bare.manifest().needs(), hasIt);
    }

    private MatchReport.Verdict onExtension(Addon addon) {
        Predicate<Candidate> hasIt = candidate -> addon.equals(candidate.extension());

        return verdict(addon.id(), addon.offer(), "the provider " + addon.provider(), hasIt);
    }

    private MatchReport.Verdict verdict(String id, Offer<?> offer, String needs, Predicate<Candidate> hasIt) {
        boolean matches =
                candidates.stream().filter(hasIt).anyMatch(demands.withoutPin().withoutQuarantine()::areMetBy);
        boolean won = winner != null && hasIt.test(winner);
        String reason = won
                ? demands.pin() == null ? "it comes first of those that match" : demands.pinned()
                : whyLost(candidates.stream().filter(hasIt).toList());
        return new MatchReport.Verdict(
                id, offer.origin(), needs, matches, won, current != null && hasIt.test(current), reason);
    }

    private String whyLost(List<Candidate> forms) {
        if (forms.isEmpty()) {
            return "its provider is not active";
        }
        return winner != null
                        && forms.stream().anyMatch(form -> objectionTo(form).isEmpty())
                ? winner.id() + " comes before it"
                : objectionTo(forms.getFirst()).orElseThrow();
    }

    private Optional<String> objectionTo(Candidate candidate) {
        return demands.objectionTo(candidate)
                .or(() -> Optional.ofNullable(failures.get(candidate.id())).map(why -> "at the last try " + why));
    }
}
