package io.hotverbs.verbs;

/** The kind of request that completed ({@code ibv_wc_opcode}). */
public enum CompletionOpcode {
    SEND(0),
    WRITE(1),
    READ(2),
    COMPARE_AND_SWAP(3),
    FETCH_AND_ADD(4),
    BIND_WINDOW(5),
    LOCAL_INVALIDATE(6),
    FAST_REGISTER(8),
    /** A SEND filled the receive's buffers. */
    RECEIVE(128),
    /** A WRITE with immediate data used up the receive, and left its buffers alone. */
    RECEIVE_WRITE_WITH_IMMEDIATE(129);

    private final int code;

    CompletionOpcode(int code) {
        this.code = code;
    }

    /** Returns the number that libibverbs gives this opcode. */
    public int code() {
        return code;
    }

    /** Returns whether the request came from a receive queue. */
    public boolean isReceive() {
        return code >= RECEIVE.code;
    }
}
