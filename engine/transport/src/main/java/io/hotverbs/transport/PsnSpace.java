package io.hotverbs.transport;

/** How many bits a packet sequence number has on the wire. */
enum PsnSpace {
    /** InfiniBand and RoCE. */
    BITS_24(24),
    /** Omni-Path. */
    BITS_31(31);

    private final int spareBits;

    PsnSpace(int bits) {
        spareBits = Integer.SIZE - bits;
    }

    int toWire(long psn) {
        return ((int) psn << spareBits) >>> spareBits;
    }

    /** Returns the PSN with these low bits that is closest to {@code near}. */
    long fromWire(int psn, long near) {
        return near + (((psn - (int) near) << spareBits) >> spareBits);
    }
}
