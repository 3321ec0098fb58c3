package io.hotverbs.transport;

import io.hotverbs.verbs.spi.WorkRequest;

/** What a provider notes in a request's flags when it is posted, above the caller's own. They fit in 24 bits. */
public final class Marks {

    /** The request is the connection's own: it has the spare slot, and never leaves a completion. */
    public static final int INTERNAL = 1 << 4;

    /** The key that the request changes has been changed already. */
    public static final int DONE = 1 << 5;

    private static final int TAG_SHIFT = 8;

    private Marks() {}

    /** Hands a request to the connection's {@link Extension}, with 16 bits that are not all 0 for that to interpret. */
    public static int tag(int value) {
        return value << TAG_SHIFT;
    }

    /** Returns 0 for an ordinary request. */
    public static int tagOf(WorkRequest request) {
        return request.flags >>> TAG_SHIFT;
    }

    public static boolean isInternal(WorkRequest request) {
        return (request.flags & INTERNAL) != 0;
    }
}
