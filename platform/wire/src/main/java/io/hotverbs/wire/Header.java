package io.hotverbs.wire;

/** The headers that may follow the base transport header, in the order in which they do. */
public enum Header {
    /** RDMA target: address, key and length. */
    RETH(16),
    /** Atomic target and operands. */
    ATOMIC_ETH(28),
    /** Syndrome and message sequence number. */
    AETH(4),
    /** An atomic's original value. */
    ATOMIC_ACK_ETH(8),
    /** Immediate data. */
    IMMEDIATE(4),
    /** A key to invalidate. */
    IETH(4);

    final int bytes;

    Header(int bytes) {
        this.bytes = bytes;
    }
}
