package io.hotverbs.conformance.rig;

import io.hotverbs.conformance.Outcome;

/** Ends a check that neither passed nor failed. */
public final class NotChecked extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Outcome outcome;

    public NotChecked(Outcome outcome, String reason) {
        super(reason);
        this.outcome = outcome;
    }

    public Outcome outcome() {
        return outcome;
    }
}
