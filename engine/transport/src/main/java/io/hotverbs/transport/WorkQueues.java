package io.hotverbs.transport;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.WorkRequest;

/**
 * A queue pair's rings, as the transport sees them. The provider decides their layout. Send requests are named by a
 * counter that wraps at 2<sup>32</sup>, and are read again whenever they are needed, so the transport copies none.
 */
public interface WorkQueues {
    /** What {@link #takeReceive} returns when no receive is posted. */
    int NO_RECEIVE = -1;

    /** Returns the index that the next posted request will get. */
    int sendHead();

    /** Decodes a request that has not completed, with {@link SendFlags#SIGNALED} if it will leave a completion. */
    void readSend(int index, WorkRequest into);

    /** Ends the oldest request, signalled or not. {@code request} is what {@link #readSend} gave for it. */
    void completeSend(int index, WorkRequest request, CompletionStatus status);

    /** Returns a token, not negative, for the next receive. The transport completes it before it takes another. */
    int takeReceive();

    /** Decodes the buffers of a receive that was taken. */
    void readReceive(int token, BufferList into);

    /**
     * Ends a receive.
     *
     * @param flags those of {@link CompletionEntry}
     * @param source the QP that a datagram comes from, or 0
     */
    void completeReceive(
            int token,
            CompletionStatus status,
            CompletionOpcode opcode,
            long length,
            int flags,
            int immediate,
            int source);

    /** Completes as flushed the receives that are posted to this QP and not taken. */
    void flushReceives();

    /**
     * Ends up to {@code most} of the oldest requests, as long as they are unsignalled SENDs or WRITEs of at most {@code
     * maxBytes}, and returns how many. It may stop anywhere, since {@link #completeSend} ends the rest.
     */
    default int completeUnsignaled(int most, int maxBytes) {
        return 0;
    }

    /** Returns how many receives are posted and not taken, or {@link #NO_RECEIVE} if they are shared or not counted. */
    default int credits() {
        return NO_RECEIVE;
    }

    /** Adds an {@linkplain Marks#INTERNAL internal} request to the send queue, or returns false without a spare slot. */
    default boolean postInternal(WorkRequest request) {
        return false;
    }
}
