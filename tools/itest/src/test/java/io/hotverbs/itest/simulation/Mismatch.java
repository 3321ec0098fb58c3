package io.hotverbs.itest.simulation;

/** The device did something that the model does not allow. */
final class Mismatch extends AssertionError {
    private static final long serialVersionUID = 1;

    Mismatch(Object subject, String complaint) {
        super(subject + ": " + complaint);
    }

    static void require(boolean holds, Object subject, String complaint) {
        if (!holds) {
            throw new Mismatch(subject, complaint);
        }
    }

    static <T> void requireEqual(T expected, T actual, Object subject, String what) {
        if (!expected.equals(actual)) {
            throw new Mismatch(subject, what + " should be " + expected + ", but is " + actual);
        }
    }
}
