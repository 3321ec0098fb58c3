package io.hotverbs.verbs.admin;

/** How far a swap goes. */
public enum SwapMode {
    /** All the way. */
    FOR_REAL,
    /** Through Match, Rehearse and Prepare. It changes nothing, and uninstalls whatever it had to install. */
    DRY_RUN
}
