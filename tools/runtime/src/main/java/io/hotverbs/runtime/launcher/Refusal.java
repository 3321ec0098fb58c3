package io.hotverbs.runtime.launcher;

import java.io.IOException;

/** The runtime cannot start, for a reason that the message gives the user in full. */
final class Refusal extends IOException {
    private static final long serialVersionUID = 1;

    final int exitStatus;

    Refusal(String message) {
        this(message, 1);
    }

    private Refusal(String message, int exitStatus) {
        super(message);
        this.exitStatus = exitStatus;
    }

    static Refusal usage(String message) {
        return new Refusal(message, 2);
    }
}
