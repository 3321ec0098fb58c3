package io.hotverbs.core.driver;

import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;

/** A provider, as a device needs to know it. */
public interface DriverSource {
    /** Returns {@code NAME:VERSION}. */
    String id();

    /** Returns the format of the rings and checkpoints that its drivers write. */
    String writes();

    /** Returns whether its drivers can take over what those of {@code writer} have written. */
    default boolean reads(DriverSource writer) {
        return true;
    }

    /** Returns whether the provider's bundle has stopped, so that no device may move to it any more. */
    boolean isWithdrawn();

    /** Names the part of it whose bundle has stopped. */
    default String whatStopped() {
        return "provider " + id();
    }

    /** Returns what its drivers may be asked about. */
    default ApiLevel apiLevel() {
        return ApiLevel.LATEST;
    }

    Driver attach(Card card, Host host);
}
