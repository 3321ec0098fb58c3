package io.hotverbs.tidrdma;

import io.hotverbs.wire.opa.TidList;
import io.hotverbs.wire.opa.TidPacket;

/** What one side tells the other in OPFN, as the 64 bits that travel. */
record Parameters(long bits) {

    static final Parameters NONE = new Parameters(0);

    /** In bits 3:0: which feature the other bits are about. */
    static final long TID_RDMA = 1;

    static final int SEGMENT_PAGES = 64;
    static final int SEGMENT_BYTES = SEGMENT_PAGES * TidList.PAGE_BYTES;
    static final int READ_SEGMENTS = 6;
    static final int WRITE_SEGMENTS = 4;

    static Parameters of(int context, int jobKey, int timeoutCode, boolean urgent) {
        return new Parameters(((long) context << 56)
                | ((long) TidPacket.KDETH_PREFIX << 48)
                | ((SEGMENT_PAGES - 1L) << 37)
                | ((long) timeoutCode << 32)
                | (urgent ? 1L << 25 : 0)
                | ((long) jobKey << 16)
                | (READ_SEGMENTS << 10)
                | (WRITE_SEGMENTS << 4)
                | TID_RDMA);
    }

    int context() {
        return field(63, 56);
    }

    int prefix() {
        return field(55, 48);
    }

    int segmentPages() {
        return field(47, 37) + 1;
    }

    int timeoutCode() {
        return field(36, 32);
    }

    boolean urgent() {
        return field(25, 25) != 0;
    }

    int jobKey() {
        return field(21, 16);
    }

    int readSegments() {
        return field(15, 10);
    }

    long code() {
        return field(3, 0);
    }

    /** The code alone is a refusal. So are segments that one list of entries could not describe in whole packets. */
    boolean isConsent() {
        return code() == TID_RDMA
                && prefix() == TidPacket.KDETH_PREFIX
                && segmentPages() <= TidList.MAX_ENTRIES
                && segmentPages() % 2 == 0
                && readSegments() > 0;
    }

    private int field(int high, int low) {
        return (int) ((bits << (63 - high)) >>> (63 - high + low));
    }
}
