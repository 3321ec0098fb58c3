package io.hotverbs.verbs.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a card has, and how each provider and extension fares against it.
 *
 * @param device the device's name
 * @param pciId the card's PCI id
 * @param firmware its firmware version
 * @param flags its firmware flags, sorted
 * @param format the format of its live state, or null if it has never had a provider
 * @param pinnedTo what it is pinned to, or null
 * @param verdicts one for each provider, best first, and then one for each extension
 * @param problems for each jar, folder or index that cannot be used, its place and why
 */
public record MatchReport(
        String device,
        String pciId,
        String firmware,
        List<String> flags,
        @Nullable String format,
        @Nullable String pinnedTo,
        List<Verdict> verdicts,
        List<String> problems) {
    /**
     * One provider or extension against the card.
     *
     * @param provider its {@code NAME:VERSION}
     * @param origin {@code bundle N} if it is installed, or else where its jar is
     * @param needs what it asks of a card, in words
     * @param matches whether the card has that
     * @param won whether it is the one that matching would choose now
     * @param current whether it drives the device
     * @param reason why it won or lost
     */
    public record Verdict(
            String provider,
            String origin,
            String needs,
            boolean matches,
            boolean won,
            boolean current,
            String reason) {}
}
