package io.hotverbs.shell;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Guesses what a mistyped name was meant to be. */
public final class Spelling {
    private static final int MOST_SLIPS = 2;
    private static final DamerauLevenshteinDistance SLIPS = new DamerauLevenshteinDistance(MOST_SLIPS);

    private Spelling() {}

    /** Returns the end of a sentence that asks whether the closest of the names was meant, or nothing if none is close. */
    public static String hint(String typed, Collection<String> names) {
        if (names.contains(typed)) {
            return "";
        }
        return names.stream()
                .sorted()
                .filter(name -> slips(typed, name) >= 0 && 2 * slips(typed, name) < name.length())
                .min(Comparator.comparingInt(name -> slips(typed, name)))
                .map(name -> "; did you mean " + name + "?")
                .orElse("");
    }

    /** It is negative if there are too many. A name's scope may be left out. */
    private static int slips(String typed, String name) {
        String compared =
                typed.contains(":") || !name.startsWith("verbs:") ? name : name.substring(name.indexOf(':') + 1);
        return SLIPS.apply(typed.toLowerCase(Locale.ROOT), compared.toLowerCase(Locale.ROOT));
    }
}
