package io.hotverbs.transport;

/** Chooses whether an RC connection sends a request or a response next. */
public interface Arbiter {
    /** Sends one packet, if either side has one. */
    Step sendOne();
}
