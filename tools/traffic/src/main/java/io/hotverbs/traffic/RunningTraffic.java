package io.hotverbs.traffic;

import org.osgi.annotation.versioning.ProviderType;

/** Verified traffic between two devices, on a thread of its own. */
@ProviderType
public interface RunningTraffic {
    /** Returns how many messages have been checked so far. */
    long messages();

    /** Returns false once it has died, as it does when a device is lost. */
    boolean isRunning();

    /** Lets what is under way end, and returns what the checks have found. Its swaps are those that anybody made meanwhile. */
    SoakResult stop();
}
