package io.hotverbs.core.handle;

import io.hotverbs.verbs.CompletionStatus;

/** The completion with which a queue pair has failed. {@code connectedNs} is when it was connected, by {@link System#nanoTime}. */
public record PairFailure(CompletionStatus status, long connectedNs) {}
