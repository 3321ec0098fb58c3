package io.hotverbs.traffic.soak;

import java.util.concurrent.atomic.AtomicLong;

/** What the checks have found. One thread writes it; others may watch {@link #messages}. */
final class Tally {
    final AtomicLong messages = new AtomicLong();
    long bytes;
    long lost;
    long duplicated;
    long reordered;
    long corrupt;
}
