package io.hotverbs.itest.simulation;

/** What the network can do to a packet. */
enum Harm {
    LOSS,
    DUPLICATION,
    /** The next few packets overtake it. */
    REORDERING,
    /** It may come after its sender has timed out, more than once. */
    DELAY
}
