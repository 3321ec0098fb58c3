package io.hotverbs.transport;

/** What came of a chance to send one packet. */
public enum Step {
    /** A packet has gone, or a request that needs none has been dealt with. */
    SENT,
    /** There is a packet, but the link has no room for it. */
    BLOCKED,
    /** There is nothing to send until something else happens. */
    IDLE
}
