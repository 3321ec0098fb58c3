package io.hotverbs.itest.simulation;

/** What a run of the byte channel counts, besides the network's harms and the swaps. */
enum ChannelEvent {
    FIRST_VERSION,
    LATEST_VERSION,
    RING_GROWN,
    REGISTRATION_REFUSED,
    POST_REFUSED,

    /** A WRITE of 256 KiB arrived in the latest version, where it alone is followed by a status. */
    WHOLE_CHUNK,
    WRITER_BLOCKED,
    SEAT_REUSED,
    NO_FREE_SEAT,
    QUEUE_PAIR_FAILED,
    DEVICE_PARKED,
    DEVICE_LOST,
    RETRIES_RAN_OUT,
    BREAK_WHILE_GROWING,
    BREAK_WHILE_RESUMING,
    BREAK_WHILE_CLOSING,
    GREETING_LOST,

    /** The server took a request that the client had given up. */
    STALE_GREETING,
    RESUMED,
    RESUMED_ON_ANOTHER_DEVICE,
    READ_AFTER_HALF_CLOSE,
    READ_AFTER_LAST_CONNECTION,
    END_OF_STREAM,
    BOTH_CLOSED_AT_ONCE,
    RESET_SEEN,

    /** An end could not resume, because its peer had ended. */
    OUTLIVED_PEER
}
