package io.hotverbs.transport;

/** Converts between the engine's PSNs, which never wrap, and those on the wire, which have {@code bits} bits. */
record PsnSpace(int bits) {
    int toWire(long psn) {
        int spareBits = Integer.SIZE - bits;
        return ((int) psn << spareBits) >>> spareBits;
    }

    /** Returns the PSN with these low bits that is closest to {@code near}. */
    long fromWire(int psn, long near) {
        int spareBits = Integer.SIZE - bits;
        return near + (((psn - (int) near) << spareBits) >> spareBits);
    }
}
