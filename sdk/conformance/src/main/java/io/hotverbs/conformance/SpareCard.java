package io.hotverbs.conformance;

import io.hotverbs.verbs.Device;
import org.osgi.annotation.versioning.ConsumerType;

/** A card that the kit may use up, cut off and pull out. */
@ConsumerType
public interface SpareCard {
    /** Returns the card's device. */
    Device device();

    /** Swaps the card's provider. Only a kit {@linkplain ConformanceKit#withSwaps with swaps} calls this. */
    void swap();

    /** Takes the card's link down, or brings it back. */
    void setLinkUp(boolean up);

    /** Pulls the card out, and returns when its device is lost. The kit calls this exactly once. */
    void unplug();
}
