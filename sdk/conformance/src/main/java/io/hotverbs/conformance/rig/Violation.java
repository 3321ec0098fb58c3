package io.hotverbs.conformance.rig;

/** The device did not do what a rule says. */
public final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Violation(String what) {
        super(what);
    }

    /** Says in which of a rule's cases a failure happened. */
    Violation(Object variant, RuntimeException failure) {
        super(variant + ": " + describe(failure), failure);
        setStackTrace(failure.getStackTrace());
    }

    public static String describe(RuntimeException failure) {
        return failure instanceof Violation ? String.valueOf(failure.getMessage()) : "unexpected " + failure;
    }
}
