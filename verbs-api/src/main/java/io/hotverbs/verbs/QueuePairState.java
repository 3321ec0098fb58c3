package io.hotverbs.verbs;

/** The states of a queue pair ({@code ibv_qp_state}). */
public enum QueuePairState {
    /** New or reset: nothing can be posted. */
    RESET(0),
    /** Receives can be posted, but nothing arrives yet. */
    INIT(1),
    /** Ready to receive. */
    RTR(2),
    /** Ready to send and receive. */
    RTS(3),
    /** The send queue drains: requests that have begun finish, and others wait for RTS. Receiving goes on. */
    SQD(4),
    /** A request of a UC or UD pair failed: the send queue is flushed until the pair is moved to RTS. Receiving goes on. */
    SQE(5),
    /** Failed or shut down: every request, old or new, completes with {@link CompletionStatus#WR_FLUSH_ERR}. */
    ERROR(6);

    private final int code;

    QueuePairState(int code) {
        this.code = code;
    }

    /** Returns the number that libibverbs gives this state. */
    public int code() {
        return code;
    }
}
