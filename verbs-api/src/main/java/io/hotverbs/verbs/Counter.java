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
    RNR_NAKS_RECEIVED;

    /** Returns this counter's place in an array of all counters. */
    @SuppressWarnings("EnumOrdinal") // new constants go at the end
    public int index() {
        return ordinal();
    }
}
