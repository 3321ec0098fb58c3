package io.hotverbs.verbs;

/** Where a device is in its life. A swap does not show here: callers only wait for its short cut. */
public enum DeviceState {
    /** No installed provider matches the card, so no {@link Device} service exists for it yet. */
    UNMATCHED,
    /** A provider drives the card. */
    ACTIVE,
    /**
     * The provider went away or failed, and the device keeps its state for a successor. Posts report a full queue, polls find
     * nothing, {@code close} works and the other verbs wait.
     */
    PARKED,
    /** The card was pulled, or no provider is left for it. Every verb but {@code close} fails for good. */
    LOST
}
