package io.hotverbs.fabric;

/** What a modelled card can be plugged into. */
enum LinkKind {
    LOCAL,
    SHM,
    UDP
}
