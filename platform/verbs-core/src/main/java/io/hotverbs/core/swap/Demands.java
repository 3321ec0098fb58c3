package io.hotverbs.core.swap;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a provider must suit to drive a device.
 *
 * @param writer what has written the device's state, if it has had a provider
 * @param isIdle whether the device has no state that must be read
 * @param pin the only provider, or provider and extension, that the device may have, if it is pinned
 * @param quarantine returns why the provider or extension with an id may not be chosen unasked
 */
public record Demands(
        CardIdentity card,
        @Nullable Candidate writer,
        boolean isIdle,
        @Nullable String pin,
        Function<String, Optional<String>> quarantine) {

    /** Returns the name of the format that the device's state is in. */
    public @Nullable String format() {
        return writer == null ? null : writer.writes();
    }

    public Demands withCard(CardIdentity other) {
        return new Demands(other, writer, isIdle, pin, quarantine);
    }

    public Demands withoutPin() {
        return new Demands(card, writer, isIdle, null, quarantine);
    }

    public Demands withoutState() {
        return new Demands(card, writer, true, pin, quarantine);
    }

    public Demands withoutQuarantine() {
        return new Demands(card, writer, isIdle, pin, _ -> Optional.empty());
    }

    Optional<String> objectionTo(Candidate candidate) {
        return candidate
                .manifest()
                .objectionTo(card, isIdle ? null : format())
                .or(candidate::objectionToItsImports)
                .or(() -> writer == null || isIdle ? Optional.empty() : candidate.objectionToPartsOf(writer))
                .or(() -> allowsPinned(candidate) ? Optional.empty() : Optional.of(pinned()))
                .or(() -> quarantined(candidate).findFirst());
    }

    /** Returns why each of its parts is in quarantine. A pin names its parts as a swap would. */
    Stream<String> quarantined(Candidate candidate) {
        int named = pin == null ? 0 : pin.contains("+") ? 2 : 1;
        return candidate.parts().stream()
                .skip(named)
                .flatMap(
                        part -> quarantine.apply(part).map(why -> part + " is in quarantine, because " + why).stream());
    }

    public boolean allowsPinned(@Nullable Candidate candidate) {
        return pin == null
                || (candidate != null
                        && (pin.equalsIgnoreCase(candidate.id())
                                || Catalog.means(
                                        pin,
                                        candidate.manifest().name(),
                                        candidate.manifest().id())));
    }

    String pinned() {
        return "the device is pinned to " + pin;
    }

    public boolean areMetBy(Candidate candidate) {
        return objectionTo(candidate).isEmpty();
    }

    /** Returns those that suit, in the same order, or throws with the objections. */
    public List<Candidate> select(List<Candidate> candidates) {
        List<Candidate> suitable = candidates.stream().filter(this::areMetBy).toList();
        if (suitable.isEmpty()) {
            throw new VerbsException(Errno.EOPNOTSUPP, explain(candidates));
        }
        return suitable;
    }

    /** As {@link #select}, for a command. Those in quarantine come last, instead of not at all. */
    List<Candidate> selectForOperator(List<Candidate> candidates) {
        return withoutQuarantine().select(candidates).stream()
                .sorted(Comparator.comparingLong(
                        candidate -> quarantined(candidate).count()))
                .toList();
    }

    /** Providers of other cards are left out, if there is one for this card. */
    private String explain(List<Candidate> candidates) {
        List<Candidate> ofThisCard = candidates.stream()
                .filter(candidate -> candidate.manifest().drives(card))
                .toList();
        if (!ofThisCard.isEmpty()) {
            return ofThisCard.stream()
                    .flatMap(candidate -> objectionTo(candidate).stream())
                    .distinct()
                    .collect(Collectors.joining("; "));
        }
        return "no provider for the PCI id " + card.pciId() + " is active";
    }

    /** Refuses a wish for the provider of another kind of card, and says what to do instead. */
    void requireSameKind(List<Candidate> wanted) {
        if (wanted.stream().noneMatch(candidate -> candidate.manifest().drives(card))) {
            ProviderManifest other = wanted.getFirst().manifest();
            throw new VerbsException(
                    Errno.EOPNOTSUPP,
                    other.objectionTo(card, format()).orElseThrow()
                            + ". Queue pairs cannot move to another kind of card: plug in one that " + other.name()
                            + " drives (verbs:add), and have the consumer connect again through its device");
        }
    }
}
