package io.hotverbs.verbs;

/**
 * Something that happened outside any request ({@code ibv_async_event}). It needs no acknowledgement.
 *
 * @param type what happened
 * @param source the {@link QueuePair}, {@link CompletionQueue}, {@link SharedReceiveQueue} or {@link Device} that it
 *     happened to; for a port, its number as an {@link Integer}
 */
public record AsyncEvent(Type type, Object source) {
    /** The kinds of event ({@code ibv_event_type}). */
    public enum Type {
        /** A completion queue was overrun. */
        CQ_ERR,
        /** The peer sent an invalid request, and the queue pair is in the error state. */
        QP_REQ_ERR,
        /** The peer violated an access right, and the queue pair is in the error state. */
        QP_ACCESS_ERR,
        /** The first packet has reached a connected queue pair that is in RTR. */
        COMM_EST,
        /** A queue pair in SQD has finished the requests that it had begun. */
        SQ_DRAINED,
        /** A queue pair has entered the error state, and will take no more receives from its shared queue. */
        QP_LAST_WQE_REACHED,
        /** A shared receive queue has fewer receives than its limit. */
        SRQ_LIMIT_REACHED,
        /** A port's link has come up. */
        PORT_ACTIVE,
        /** A port's link has gone down. */
        PORT_ERR,
        /** The device is lost. */
        DEVICE_FATAL,
        /** A queue pair is in the error state for a reason that no completion tells, such as a peer that fell silent. */
        QP_FATAL,
        /** A shared receive queue of a real card has failed, and gives out no more receives. */
        SRQ_ERR,
        /** An address has been added to a port or taken from it. */
        GID_CHANGE
    }
}
