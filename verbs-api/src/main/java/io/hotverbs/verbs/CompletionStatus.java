package io.hotverbs.verbs;

/** How a request ended ({@code ibv_wc_status}). Any failure puts a reliable queue pair in the error state. */
public enum CompletionStatus {
    SUCCESS(0, "it succeeded"),
    LOC_LEN_ERR(1, "the message does not fit the receive buffer or a datagram, or an atomic's buffer is not 8 bytes"),
    LOC_QP_OP_ERR(2, "the queue pair cannot do the operation, or its address handle is closed"),
    LOC_PROT_ERR(
            4,
            "a local buffer is outside its region, or the region is closed, in another domain or lacks LOCAL_WRITE; or a key cannot be registered or invalidated"),
    WR_FLUSH_ERR(5, "the queue pair is in the error state: an earlier request failed, or the peer is gone"),
    MW_BIND_ERR(
            6,
            "the region lacks WINDOW_BIND, the rights or the range, a domain differs, or a type 2 window is still bound"),
    BAD_RESP_ERR(7, "the peer's response does not fit the request; the two sides may differ in path MTU"),
    LOC_ACCESS_ERR(8, "a WRITE with immediate data from the peer was not allowed into this side's memory"),
    REM_INV_REQ_ERR(
            9,
            "the peer's receive buffer is too small, its queue pair forbids the operation, or an atomic is not aligned"),
    REM_ACCESS_ERR(10, "the remote key is wrong or revoked, or does not allow this access to this range"),
    REM_OP_ERR(11, "the peer could not use the buffer that it had posted"),
    RETRY_EXC_ERR(12, "the peer does not answer: it is gone, not connected to this queue pair, or in the error state"),
    RNR_RETRY_EXC_ERR(13, "the peer posted no receive in time"),
    REM_INV_RD_REQ_ERR(15, "the peer refused a request for a domain that it does not belong to"),
    REM_ABORT_ERR(16, "the peer gave the operation up"),
    GENERAL_ERR(21, "the adapter gave a reason of its own; see the vendor's error code");

    private final int code;
    private final String likelyCause;

    CompletionStatus(int code, String likelyCause) {
        this.code = code;
        this.likelyCause = likelyCause;
    }

    /** Returns the number that libibverbs gives this status. */
    public int code() {
        return code;
    }

    /** Returns, in words, what usually leads to this status. */
    public String likelyCause() {
        return likelyCause;
    }
}
