package io.hotverbs.transport.tid;

import io.hotverbs.transport.Extension;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;

/** An extension that also takes the TID packets which the adapter shows to software. */
public interface TidExtension extends Extension {

    /** Returns whether the connection's ordinary packets tell the peer that it speaks OPFN. */
    boolean speaksOpfn();

    /** Takes a packet whose payload is in an eager buffer, at {@code payload}. */
    void onControl(TidPacket packet, MemorySegment buffer, long payload);

    /** Takes the header of a data packet, with what the adapter made of it. */
    void onData(TidPacket packet, Arrival arrival);
}
