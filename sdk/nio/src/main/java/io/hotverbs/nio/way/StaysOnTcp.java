package io.hotverbs.nio.way;

import io.hotverbs.verbs.internal.Reasons;

/** Ends an offer that has come to nothing. The connection itself is unharmed. */
final class StaysOnTcp extends Exception {
    private static final long serialVersionUID = 1;

    final Reason reason;

    StaysOnTcp(Reason reason, String detail) {
        super(reason.text + (detail.isEmpty() ? "" : ": " + detail), null, false, false);
        this.reason = reason;
    }

    StaysOnTcp(Reason reason, Throwable cause) {
        this(reason, Reasons.of(cause));
    }
}
