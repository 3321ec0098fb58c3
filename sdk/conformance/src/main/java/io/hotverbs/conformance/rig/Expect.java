package io.hotverbs.conformance.rig;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.util.Collection;
import java.util.function.Consumer;

/** Expectations, each of which throws a {@link Violation} if it is not met. */
public final class Expect {
    private Expect() {}

    public static void expect(boolean holds, String otherwise) {
        if (!holds) {
            throw new Violation(otherwise);
        }
    }

    public static void expectEqual(String what, Object actual, Object expected) {
        expect(expected.equals(actual), what + " is " + actual + ", not " + expected);
    }

    public static void expectEqual(String what, long actual, long expected) {
        expect(actual == expected, what + " is " + actual + ", not " + expected);
    }

    public static void expectAtLeast(String what, long actual, long least) {
        expect(actual >= least, what + " is " + actual + ", which is below " + least);
    }

    public static void expectPosted(boolean taken) {
        expect(taken, "a queue that has room did not take a request");
    }

    public static void expectRefusal(Errno errno, String what, Runnable verb) {
        try {
            verb.run();
        } catch (VerbsException refusal) {
            expect(refusal.errno() == errno, what + " should fail with " + errno + ", but: " + refusal.getMessage());
            return;
        }
        throw new Violation(what + " should fail with " + errno + ", but succeeded");
    }

    /** Checks each variant of a rule, and names the one that fails. */
    public static <T> void forEach(Collection<T> variants, Consumer<T> check) {
        for (T variant : variants) {
            try {
                check.accept(variant);
            } catch (RuntimeException failure) {
                throw new Violation(variant, failure);
            }
        }
    }
}
