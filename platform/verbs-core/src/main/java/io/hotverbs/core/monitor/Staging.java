package io.hotverbs.core.monitor;

/** The service with which a staged rollout undoes its swaps, beyond what an operator can ask for. */
public interface Staging {
    /** Waits until the swaps that have been asked for are over, also those whose callers were interrupted. */
    void awaitSwaps();

    /** Puts a version in quarantine, as {@code NAME:VERSION}, unless it is there already. */
    void quarantine(String provider, String reason);
}
