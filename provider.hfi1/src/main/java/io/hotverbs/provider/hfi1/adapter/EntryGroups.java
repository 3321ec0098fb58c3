package io.hotverbs.provider.hfi1.adapter;

import io.hotverbs.verbs.spi.Rings;
import org.jspecify.annotations.Nullable;

/** Which pairs of expected entries are in use. They come in groups of four, and whole groups are kept whole where possible. */
final class EntryGroups {

    static final int PAIRS_PER_GROUP = 4;

    private static final long FULL = (1 << PAIRS_PER_GROUP) - 1;

    /** A bit for each pair in use, one word for each group, and last the count of those bits. */
    private final long[] words;

    private final int groups;
    private int[] taken = {};
    private int takenCount;

    EntryGroups(Rings memory, int context, int pairs) {
        groups = pairs / PAIRS_PER_GROUP;
        words = memory.words("entry groups of context " + context, groups + 1);
    }

    int pairsInUse() {
        return (int) words[groups];
    }

    /** Takes all of {@code count} pairs or none. Returns their numbers in an array that is good until the next call. */
    int @Nullable [] take(int count) {
        if (pairsInUse() + count > groups * PAIRS_PER_GROUP) {
            return null;
        }
        taken = taken.length < count ? new int[count] : taken;
        takenCount = 0;
        takeUntil(count - count % PAIRS_PER_GROUP, true);
        takeUntil(count, false);
        takeUntil(count, true);
        words[groups] += count;
        return taken;
    }

    private void takeUntil(int count, boolean fromFreeGroups) {
        for (int group = 0; group < groups && takenCount < count; group++) {
            if ((words[group] == 0) == fromFreeGroups) {
                while (words[group] != FULL && takenCount < count) {
                    int pair = Long.numberOfTrailingZeros(~words[group]);
                    words[group] |= 1L << pair;
                    taken[takenCount++] = group * PAIRS_PER_GROUP + pair;
                }
            }
        }
    }

    void free(int pair) {
        words[pair / PAIRS_PER_GROUP] &= ~(1L << (pair % PAIRS_PER_GROUP));
        words[groups]--;
    }
}
