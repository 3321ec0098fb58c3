package io.hotverbs.transport;

/** What a protocol on top of RC changes about one connection. */
public interface Extension {
    /** Plain RC. */
    Extension NONE = new Extension() {};

    /**
     * Returns whether a request must not complete yet, though all its PSNs are acknowledged. Later requests are sent
     * and acknowledged meanwhile, and complete after it, at {@link ReliableConnection#resume}.
     */
    default boolean holdsCompletion(int index) {
        return false;
    }

    /** Returns an empty entry of a {@linkplain Response#kind kind} that this extension queues, to be restored. */
    default Response newResponse(int kind) {
        throw new IllegalArgumentException("the checkpoint holds a response of unknown kind " + kind);
    }
}
