package io.hotverbs.conformance.rig;

/** Ends a check that neither passed nor failed. */
public final class NotChecked extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why nothing was tried. Each has the name of the outcome that reports it. */
    public enum Why {
        SKIPPED,
        UNBREAKABLE,
        NOT_RUN
    }

    private final Why why;

    public NotChecked(Why why, String reason) {
        super(reason);
        this.why = why;
    }

    public Why why() {
        return why;
    }
}
