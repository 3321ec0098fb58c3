package io.hotverbs.transport;

import io.hotverbs.verbs.Mtu;

/** What a network changes about the InfiniBand transport, besides its {@link Framing}. The defaults are RoCE's. */
public interface Dialect {
    Dialect ROCE = new Dialect() {};

    /** Returns how many bits a PSN has on the wire. */
    default int psnBits() {
        return 24;
    }

    default Mtu largestMtu() {
        return Mtu.MTU_4096;
    }

    /** Returns how many responses a responder keeps, in case their requests come again. */
    default int rememberedResponses() {
        return Transport.MAX_READS_IN_FLIGHT;
    }

    /** Returns whether responders advertise their posted receives as {@link Credits}, and requesters wait for them. */
    default boolean usesCredits() {
        return false;
    }

    /** {@code isLossy} says whether the link drops the packets that the peer has no room for. */
    default RecoveryPolicy recovery(boolean isLossy) {
        return isLossy ? RecoveryPolicy.LOSSY : RecoveryPolicy.LOSSLESS;
    }

    default Arbiter newArbiter(ReliableConnection connection) {
        return new RoundRobin(connection);
    }
}
