package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.CompletionStatus;

/** Why a request must fail, and with which status. */
enum Mistake {
    LOCAL_RANGE(CompletionStatus.LOC_PROT_ERR),
    REMOTE_RANGE(CompletionStatus.REM_ACCESS_ERR),
    WRONG_KEY(CompletionStatus.REM_ACCESS_ERR),
    REVOKED_KEY(CompletionStatus.REM_ACCESS_ERR),
    MISALIGNED_ATOMIC(CompletionStatus.REM_INV_REQ_ERR),
    SHORT_RECEIVE(CompletionStatus.REM_INV_REQ_ERR);

    final CompletionStatus status;

    Mistake(CompletionStatus status) {
        this.status = status;
    }

    /** Returns whether it is the responder that finds it, and so fails too. */
    boolean isRemote() {
        return this != LOCAL_RANGE;
    }
}
