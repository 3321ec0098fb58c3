package io.hotverbs.transport;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;

/** A QP's attributes, in the form that the data path wants. Those not set yet are 0. */
public record Settings(
        int access,
        int mtu,
        int peerNumber,
        int firstReceivePsn,
        int firstSendPsn,
        int peerReadLimit,
        int readLimit,
        int minRnrTimer,
        int timeoutCode,
        int serviceLevel,
        int retries,
        int rnrRetries,
        int queueKey) {
    static final Settings UNSET = of(QueuePairAttributes.NONE, Dialect.ROCE, Mtu.MTU_4096);

    /** The RNR retry count that means "for ever". */
    static final int UNLIMITED = 7;

    private static final long TIMEOUT_UNIT_NS = 4096;
    private static final int FIRST_PSN_BITS = 0xff_ffff;

    static Settings of(QueuePairAttributes attributes, Dialect dialect, Mtu withoutPath) {
        return new Settings(
                attributes
                        .find(QueuePairAttribute.ACCESS_FLAGS)
                        .map(Access::mask)
                        .orElse(0),
                Math.min(
                        attributes
                                .find(QueuePairAttribute.PATH_MTU)
                                .orElse(withoutPath)
                                .bytes(),
                        dialect.largestMtu().bytes()),
                attributes.find(QueuePairAttribute.DEST_QPN).orElse(0),
                attributes.find(QueuePairAttribute.RQ_PSN).orElse(0) & FIRST_PSN_BITS,
                attributes.find(QueuePairAttribute.SQ_PSN).orElse(0) & FIRST_PSN_BITS,
                attributes.find(QueuePairAttribute.MAX_DEST_RD_ATOMIC).orElse(0),
                attributes.find(QueuePairAttribute.MAX_QP_RD_ATOMIC).orElse(0),
                attributes.find(QueuePairAttribute.MIN_RNR_TIMER).orElse(0),
                attributes.find(QueuePairAttribute.TIMEOUT).orElse(0),
                attributes.find(QueuePairAttribute.SERVICE_LEVEL).orElse(0),
                attributes.find(QueuePairAttribute.RETRY_CNT).orElse(0),
                attributes.find(QueuePairAttribute.RNR_RETRY).orElse(0),
                attributes.find(QueuePairAttribute.QKEY).orElse(0));
    }

    /** Returns 0 for "for ever". */
    public long timeoutNs() {
        return timeoutNs(timeoutCode);
    }

    public static long timeoutNs(int code) {
        return code == 0 ? 0 : TIMEOUT_UNIT_NS << code;
    }

    public boolean allows(Access right) {
        return (access & right.bit()) != 0;
    }

    /** Returns how many packets, and so PSNs, a message takes. An empty one takes one. */
    public long packets(long length) {
        return length <= mtu ? 1 : Math.ceilDiv(length, mtu);
    }

    /** Returns the payload of the packet that starts at {@code offset} in a message. */
    public int payload(long length, long offset) {
        return (int) Math.min(mtu, length - offset);
    }
}
