package io.hotverbs.runtime.launcher;

import java.io.IOException;

/** The runtime cannot start, for a reason that the message gives the user in full. */
final class Refusal extends IOException {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
        super(message);
    }
}
