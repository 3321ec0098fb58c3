package io.hotverbs.channel;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Says which of a hub's waiters is its <i>leader</i>, who takes the completions for all. The others are <i>followers</i>, and
 * sleep. The methods return whom to wake, so that no system call is made under the lock.
 */
final class Turns {
    private final SequencedSet<Waiter> platformFollowers = new LinkedHashSet<>();
    private final SequencedSet<Waiter> virtualFollowers = new LinkedHashSet<>();
    private volatile @Nullable Waiter leader;

    /** How many followers have been signalled and are still to leave. The last of them finds the next leader. */
    private int waking;

    @Nullable
    Waiter leader() {
        return leader;
    }

    /** Makes a waiter the leader, or else a follower. Returns the leader, which is null while a follower is about to become it. */
    synchronized @Nullable Waiter enter(Waiter waiter) {
        if (waiter.isSignalled) {
            return null;
        }
        Waiter heir = heir();
        if (leader == null && (heir == null || heir.rank.compareTo(waiter.rank) <= 0)) {
            followersLike(waiter).remove(waiter);
            waiter.isRelieved = false;
            leader = waiter;
        } else if (waiter.rank != Waiter.Rank.CARETAKER) {
            followersLike(waiter).add(waiter);
        }
        return leader;
    }

    /** Returns whether the waiter is leading. */
    synchronized boolean signal(Waiter waiter) {
        waiter.isSignalled = true;
        if (!waiter.equals(leader) && followersLike(waiter).remove(waiter)) {
            waiter.isWaking = true;
            waking++;
        }
        return waiter.equals(leader);
    }

    /** Returns the follower who must be woken to lead, if any. */
    synchronized @Nullable Waiter leave(Waiter waiter) {
        if (waiter.equals(leader)) {
            leader = null;
        } else if (waiter.isWaking) {
            waiter.isWaking = false;
            waking--;
        } else {
            followersLike(waiter).remove(waiter);
        }
        return leader == null && waking == 0 ? heir() : null;
    }

    /** The newest follower is the likeliest to be busy, and so to get the next message. */
    private @Nullable Waiter heir() {
        SequencedSet<Waiter> best = platformFollowers.isEmpty() ? virtualFollowers : platformFollowers;
        return best.isEmpty() ? null : best.getLast();
    }

    private SequencedSet<Waiter> followersLike(Waiter waiter) {
        return waiter.rank == Waiter.Rank.PLATFORM ? platformFollowers : virtualFollowers;
    }
}
