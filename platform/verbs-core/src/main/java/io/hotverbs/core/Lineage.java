package io.hotverbs.core;

import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a device has been through, as far as that decides its later swaps. It holds no provider's classes. */
final class Lineage {
    private static final int MOST_ROLLBACKS = 100;

    /** Why the last swap to a candidate failed, by its id. */
    final Map<String, String> failures = new ConcurrentHashMap<>();

    /** The bundles whose stopping made the device move, and to which it returns when they are back. */
    final Set<Long> homes = ConcurrentHashMap.newKeySet();

    /** The card as it was at the last swap. */
    volatile @Nullable CardIdentity matchedAs;

    /** Newest first. */
    private final Deque<String> earlier = new ArrayDeque<>();

    private @Nullable String present;

    /** Whether the device has its provider only because its own was stopped. */
    private boolean isStopgap;

    synchronized void onMoved(SwapRecord.Cause cause, String to, CardIdentity card) {
        boolean isUnasked = cause == SwapRecord.Cause.RESUME || cause == SwapRecord.Cause.ARRIVAL;
        boolean leavesStopgap = isUnasked && isStopgap;
        if (cause == SwapRecord.Cause.ROLLBACK || (leavesStopgap && to.equals(earlier.peek()))) {
            while (!earlier.remove().equals(to)) {
                // Those in between are gone.
            }
        } else if (present != null && !present.equals(to) && !leavesStopgap) {
            earlier.push(present);
            if (earlier.size() > MOST_ROLLBACKS) {
                earlier.removeLast();
            }
        }
        if (!isUnasked) {
            homes.clear();
        }
        isStopgap = cause == SwapRecord.Cause.RESUME && (isStopgap || !to.equals(present));
        present = to;
        matchedAs = card;
    }

    synchronized List<String> earlier() {
        return List.copyOf(earlier);
    }
}
