package io.hotverbs.wire;

/** What a packet asks for or answers, whichever part of a message it is. */
public enum Operation {
    SEND,
    WRITE,
    READ,
    COMPARE_SWAP,
    FETCH_ADD,
    READ_RESPONSE,
    ACKNOWLEDGE,
    ATOMIC_ACKNOWLEDGE;

    /** Returns whether the packet goes from responder to requester. */
    public boolean isResponse() {
        return this == READ_RESPONSE || this == ACKNOWLEDGE || this == ATOMIC_ACKNOWLEDGE;
    }

    boolean carriesPayload() {
        return this == SEND || this == WRITE || this == READ_RESPONSE;
    }
}
