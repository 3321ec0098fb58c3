package io.hotverbs.core;

import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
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

    synchronized void onMoved(SwapRecord.Cause cause, String to, CardIdentity card) {
        if (cause == SwapRecord.Cause.ROLLBACK) {
            earlier.remove();
        } else if (present != null && !present.equals(to)) {
            earlier.push(present);
            if (earlier.size() > MOST_ROLLBACKS) {
                earlier.removeLast();
            }
        }
        if (cause != SwapRecord.Cause.RESUME && cause != SwapRecord.Cause.ARRIVAL) {
            homes.clear();
        }
        present = to;
        matchedAs = card;
    }

    synchronized Optional<String> previous() {
        return Optional.ofNullable(earlier.peek());
    }
}
