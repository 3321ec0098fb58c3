package io.hotverbs.itest.simulation;

/**
 * What the {@link Coverage} demands of the transport's fast paths. A row is several short SENDs in one packet, and a burst
 * is the middle of a long message in one packet.
 */
enum FastPath {
    // A request was built by other code than the one that builds the packets of long messages.
    SHORT_SEND_BUILT,
    SHORT_WRITE_BUILT,
    SHORT_READ_BUILT,
    SHORT_ATOMIC_BUILT,
    // A message was placed without being decoded into a packet.
    SHORT_SEND_PLACED,
    SHORT_WRITE_PLACED,
    SHORT_IMMEDIATE_PLACED,
    ROW_PLACED,
    /** Some of a row was handed to the general path, as single packets. */
    ROW_UNPACKED,
    /** The responder took the start of a row, and had no receive for the rest. */
    ROW_CUT_BY_RNR,
    ROW_ACROSS_PSN_WRAP,
    ROW_LOST,
    ROW_DUPLICATED,
    ROW_LATE,
    /** A row was the last packet that a driver sent before a swap. */
    ROW_BEFORE_SWAP,
    BURST_OF_SEND,
    BURST_OF_WRITE,
    BURST_OF_READ,
    /** A burst was acknowledged without having been resent. */
    BURST_ACCEPTED,
    BURST_ACROSS_PSN_WRAP,
    BURST_LOST,
    BURST_DUPLICATED,
    BURST_LATE,
    BURST_BEFORE_SWAP
}
