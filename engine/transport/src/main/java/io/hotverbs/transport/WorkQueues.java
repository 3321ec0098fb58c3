package io.hotverbs.transport;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.MemorySegment;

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

    /** Ends a receive. The provider adds the id and the queue pair number to {@code outcome}. */
    void completeReceive(int token, CompletionEntry outcome);

    /** Completes as flushed the receives that are posted to this QP and not taken. */
    void flushReceives();

    /**
     * Returns the length of a request if it is a SEND from one buffer, with no flag other than {@link SendFlags#SIGNALED}. Otherwise it returns -1, and the request takes the slow path.
     */
    default int plainSendLength(int index) {
        return -1;
    }

    /** Copies such a SEND into a packet through {@code dma}, or returns false if it may not be read. */
    default boolean readPlainSend(int index, Dma dma, MemorySegment packet, long at) {
        return false;
    }

    /**
     * Ends the oldest requests, up to {@code most}, for as long as they are unsignalled SENDs of at most {@code maxBytes}.
     * Returns how many. It may stop anywhere: the slow path ends the rest.
     */
    default int completeQuietSends(int most, int maxBytes) {
        return 0;
    }

    /**
     * Takes a receive, fills it with a whole SEND through {@code dma} and completes it. If it returns
     * false, the message takes the slow path.
     */
    default boolean receiveWhole(Dma dma, MemorySegment packet, long at, int length) {
        return false;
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
