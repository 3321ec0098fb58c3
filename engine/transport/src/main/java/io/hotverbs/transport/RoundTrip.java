package io.hotverbs.transport;

import java.nio.ByteBuffer;

/** A route's round-trip time, smoothed as TCP does it (RFC 6298). All is 0 until the first sample. */
final class RoundTrip {
    private static final long LONGEST_NS = 60_000_000_000L;

    long smoothedNs;
    long leastNs;
    long latestNs;
    private long variationNs;

    void add(long sampleNs) {
        latestNs = Math.clamp(sampleNs, 1, LONGEST_NS);
        if (smoothedNs == 0) {
            smoothedNs = leastNs = latestNs;
            variationNs = latestNs / 2;
        } else {
            variationNs += (Math.abs(latestNs - smoothedNs) - variationNs) / 4;
            smoothedNs += (latestNs - smoothedNs) / 8;
            leastNs = Math.min(leastNs, latestNs);
        }
    }

    /** Returns the time within which nearly every answer comes. */
    long boundNs() {
        return smoothedNs + Math.max(4 * variationNs, smoothedNs / 4);
    }

    void checkpoint(ByteBuffer out) {
        out.putLong(smoothedNs).putLong(leastNs).putLong(variationNs);
    }

    void restore(ByteBuffer in) {
        latestNs = smoothedNs = Math.clamp(in.getLong(), 0, LONGEST_NS);
        leastNs = Math.clamp(in.getLong(), 0, smoothedNs);
        variationNs = Math.clamp(in.getLong(), 0, LONGEST_NS);
    }
}
