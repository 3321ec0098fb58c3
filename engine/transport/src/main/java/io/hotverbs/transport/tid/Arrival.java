package io.hotverbs.transport.tid;

/** What the adapter did with a data packet. */
public enum Arrival {
    /** It was the next of its flow, and is placed. */
    IN_SEQUENCE,

    /** It is placed, but it or an earlier one was out of sequence. */
    SEQUENCE_ERROR,

    /** It is of another generation than its flow, and was dropped. */
    GENERATION_ERROR,

    /** It does not fit the entry that it names, and was dropped. */
    TID_ERROR,
    /** It is the right one for its entry, but the memory behind that can no longer be written. */
    PROTECTION_ERROR
}
