package io.hotverbs.transport.tid;

import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.opa.TidPacket;

/** One connection's way to its adapter. */
public interface TidPort {

    /** Returns whether the card has the switch for OPFN on. */
    boolean hasOpfn();

    /** Returns whether it has that for TID RDMA on. */
    boolean hasTidRdma();

    /** Returns whether the peer is another port, and is reached with 9B headers and no global one. */
    boolean reachesPeer();

    ReceiveContext context();

    /** Returns the port's rate. */
    int bytesPerMicrosecond();

    /** Claims room on the connection's route and writes all but the payload. Returns its offset, or {@link Route#FULL}. */
    long begin(TidPacket packet);
}
