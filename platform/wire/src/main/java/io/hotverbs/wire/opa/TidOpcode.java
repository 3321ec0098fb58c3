package io.hotverbs.wire.opa;

import org.jspecify.annotations.Nullable;

/** The eight packets of TID RDMA, from 0xE0 on. */
public enum TidOpcode {
    WRITE_REQ(0xe0),
    WRITE_RESP(0xe1),
    WRITE_DATA(0xe2),
    WRITE_DATA_LAST(0xe3),
    READ_REQ(0xe4),
    READ_RESP(0xe5),
    RESYNC(0xe6),
    ACK(0xe7);

    private static final TidOpcode[] ALL = values();

    final int code;

    TidOpcode(int code) {
        this.code = code;
    }

    static @Nullable TidOpcode of(int code) {
        return code >= WRITE_REQ.code && code <= ACK.code ? ALL[code - WRITE_REQ.code] : null;
    }

    /** Returns whether the adapter places the payload. The others are control packets, which go to software. */
    public boolean isData() {
        return this == WRITE_DATA || this == WRITE_DATA_LAST || this == READ_RESP;
    }

    public boolean isRequest() {
        return this == WRITE_REQ || this == READ_REQ;
    }
}
