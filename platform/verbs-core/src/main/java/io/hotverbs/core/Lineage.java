package io.hotverbs.core;

import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.spi.CardIdentity;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a device has been through, as far as that decides its later swaps. It holds no provider's classes. */
final class Lineage {
    private static final int MOST_ROLLBACKS = 100;
    private static final int MOST_RESTARTS = 3;
    private static final Duration FAULT_MEMORY = Duration.ofMinutes(1);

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

    /** Whether the provider that it had last has failed for good. */
    private boolean isGivenUp;

    private final List<Long> faultTimesNs = new ArrayList<>();

    synchronized void onMoved(SwapRecord.Cause cause, String to, CardIdentity card) {
        boolean isUnasked = cause == SwapRecord.Cause.RESUME || cause == SwapRecord.Cause.ARRIVAL;
        boolean leavesStopgap = isUnasked && isStopgap;
        boolean recovers = cause == SwapRecord.Cause.RECOVERY;
        if (cause == SwapRecord.Cause.ROLLBACK
                || (recovers && earlier.contains(to) && !to.equals(present))
                || (leavesStopgap && to.equals(earlier.peek()))) {
            while (!earlier.remove().equals(to)) {
                // Those in between are gone.
            }
        } else if (present != null && !present.equals(to) && !leavesStopgap && !recovers && !isGivenUp) {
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
        isGivenUp = false;
    }

    /** Notes a fault, and returns whether they have been rare enough to try the same provider again. */
    synchronized boolean countFault() {
        long nowNs = System.nanoTime();
        faultTimesNs.removeIf(faultNs -> nowNs - faultNs > FAULT_MEMORY.toNanos());
        faultTimesNs.add(nowNs);
        return faultTimesNs.size() <= MOST_RESTARTS;
    }

    synchronized void onGivenUp() {
        isGivenUp = true;
    }

    synchronized boolean isGivenUp() {
        return isGivenUp;
    }

    synchronized List<String> earlier() {
        return List.copyOf(earlier);
    }
}
