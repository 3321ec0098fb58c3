package io.hotverbs.verbs;

/** What is counted for each queue pair and each device. Counts go on through swaps and resets. */
public enum Counter {
    /** Packets put on the link, including ACKs and those sent again. */
    PACKETS_SENT,
    /** Payload bytes in those. */
    BYTES_SENT,
    /** Packets that reached the queue pair, including duplicates. */
    PACKETS_RECEIVED,
    /** Payload bytes in those. */
    BYTES_RECEIVED,
    /** Packets that were malformed, for nobody, or could not be used and got no answer. */
    PACKETS_DROPPED,
    /** Request packets that had been sent before. */
    PACKETS_RESENT,
    /** Request packets that had arrived before. */
    DUPLICATES_RECEIVED,
    /** Request packets that came ahead of their turn. */
    OUT_OF_SEQUENCE,
    /** Waits for an answer that ran out. */
    TIMEOUTS,
    /** Answers that the peer had no receive posted. */
    RNR_NAKS_RECEIVED,
    /** TID RDMA segments that have arrived whole. */
    TID_SEGMENTS,
    /** Times that a TID RDMA requester went back to send data again, or to ask for it again. */
    TID_RESENDS,
    /** RESYNC packets sent. */
    TID_RESYNCS,
    /** TID RDMA data packets that the adapter placed without showing their headers to software. */
    HEADERS_HIDDEN,
    /** Payload bytes that an hfi1's driver copied out of eager buffers. Only the device counts them. */
    BYTES_COPIED,
    /** Congestion notifications sent, for packets that a switch had marked. */
    CNPS_SENT,
    /** Congestion notifications that came from the peer. */
    CNPS_RECEIVED;

    /** Returns this counter's place in an array of all counters. */
    @SuppressWarnings("EnumOrdinal") // new constants go at the end
    public int index() {
        return ordinal();
    }
}
