package io.hotverbs.traffic;

import java.util.Locale;

/** The measurements, named as in perftest. */
public enum PerfTest {
    SEND_LAT,
    SEND_BW,
    WRITE_LAT,
    WRITE_BW,
    READ_LAT,
    READ_BW,
    ATOMIC_LAT,
    ATOMIC_BW;

    /** Returns whether the test times single operations, rather than keeping many in flight. */
    public boolean isLatency() {
        return name().endsWith("_LAT");
    }

    /** Returns whether the other end answers each request with one of its own. */
    public boolean isPingPong() {
        return this == SEND_LAT || this == WRITE_LAT;
    }

    /** Returns whether the test runs atomics, whose size is always 8 bytes. */
    public boolean isAtomic() {
        return this == ATOMIC_LAT || this == ATOMIC_BW;
    }

    /** Returns the message size to use when none is given. */
    public long defaultSize() {
        if (isAtomic()) {
            return Long.BYTES;
        }
        return isLatency() ? 64 : 1 << 20;
    }

    /** Returns the name as users type it, such as {@code send_lat}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
