package io.hotverbs.traffic.soak;

import io.hotverbs.verbs.CompletionOpcode;

/** The requests that a soak makes. */
enum Opcode {
    SEND(CompletionOpcode.SEND),
    SEND_WITH_IMMEDIATE(CompletionOpcode.SEND),
    SEND_WITH_INVALIDATE(CompletionOpcode.SEND),
    WRITE(CompletionOpcode.WRITE),
    WRITE_WITH_IMMEDIATE(CompletionOpcode.WRITE),
    READ(CompletionOpcode.READ),
    COMPARE_AND_SWAP(CompletionOpcode.COMPARE_AND_SWAP),
    FETCH_AND_ADD(CompletionOpcode.FETCH_AND_ADD);

    final CompletionOpcode completion;

    Opcode(CompletionOpcode completion) {
        this.completion = completion;
    }

    boolean isSend() {
        return completion == CompletionOpcode.SEND;
    }

    boolean isAtomic() {
        return this == COMPARE_AND_SWAP || this == FETCH_AND_ADD;
    }

    boolean needsReceive() {
        return isSend() || this == WRITE_WITH_IMMEDIATE;
    }

    boolean hasImmediate() {
        return this == SEND_WITH_IMMEDIATE || this == WRITE_WITH_IMMEDIATE;
    }
}
