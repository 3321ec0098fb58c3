package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.CompletionOpcode;

/** What a request asks for. */
enum Verb {
    SEND(CompletionOpcode.SEND),
    SEND_WITH_IMMEDIATE(CompletionOpcode.SEND),
    SEND_WITH_INVALIDATE(CompletionOpcode.SEND),
    WRITE(CompletionOpcode.WRITE),
    WRITE_WITH_IMMEDIATE(CompletionOpcode.WRITE),
    READ(CompletionOpcode.READ),
    COMPARE_AND_SWAP(CompletionOpcode.COMPARE_AND_SWAP),
    FETCH_AND_ADD(CompletionOpcode.FETCH_AND_ADD),
    BIND(CompletionOpcode.BIND_WINDOW),
    FAST_REGISTER(CompletionOpcode.FAST_REGISTER),
    LOCAL_INVALIDATE(CompletionOpcode.LOCAL_INVALIDATE);

    final CompletionOpcode completesAs;

    Verb(CompletionOpcode completesAs) {
        this.completesAs = completesAs;
    }

    boolean sends() {
        return completesAs == CompletionOpcode.SEND;
    }

    boolean writes() {
        return completesAs == CompletionOpcode.WRITE;
    }

    boolean isAtomic() {
        return this == COMPARE_AND_SWAP || this == FETCH_AND_ADD;
    }

    boolean fetches() {
        return this == READ || isAtomic();
    }

    boolean hasTarget() {
        return writes() || fetches();
    }

    boolean hasImmediate() {
        return this == SEND_WITH_IMMEDIATE || this == WRITE_WITH_IMMEDIATE;
    }

    boolean takesReceive() {
        return sends() || hasImmediate();
    }
}
