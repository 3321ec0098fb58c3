package io.hotverbs.verbs.spi;

import io.hotverbs.verbs.CompletionOpcode;

/** What a request on the send queue does ({@code ibv_wr_opcode}). */
public enum Opcode {
    WRITE(0, CompletionOpcode.WRITE),
    WRITE_WITH_IMMEDIATE(1, CompletionOpcode.WRITE),
    SEND(2, CompletionOpcode.SEND),
    SEND_WITH_IMMEDIATE(3, CompletionOpcode.SEND),
    READ(4, CompletionOpcode.READ),
    COMPARE_AND_SWAP(5, CompletionOpcode.COMPARE_AND_SWAP),
    FETCH_AND_ADD(6, CompletionOpcode.FETCH_AND_ADD),
    LOCAL_INVALIDATE(7, CompletionOpcode.LOCAL_INVALIDATE),
    BIND_WINDOW(8, CompletionOpcode.BIND_WINDOW),
    SEND_WITH_INVALIDATE(9, CompletionOpcode.SEND),
    FAST_REGISTER(32, CompletionOpcode.FAST_REGISTER);

    private final int code;
    private final CompletionOpcode completion;

    Opcode(int code, CompletionOpcode completion) {
        this.code = code;
        this.completion = completion;
    }

    /** Returns the number that libibverbs gives this opcode. */
    public int code() {
        return code;
    }

    /** Returns the opcode that the request's completion carries. */
    public CompletionOpcode completion() {
        return completion;
    }

    /** Returns whether this is one of the two atomics. */
    public boolean isAtomic() {
        return this == COMPARE_AND_SWAP || this == FETCH_AND_ADD;
    }

    /** Returns whether the peer answers with data for the request's buffers: a READ or an atomic. */
    public boolean fetches() {
        return this == READ || isAtomic();
    }

    /** Returns whether the request sends no packet, but changes a key through {@link Host#changeKey}. */
    public boolean changesKey() {
        return this == LOCAL_INVALIDATE || this == BIND_WINDOW || this == FAST_REGISTER;
    }
}
