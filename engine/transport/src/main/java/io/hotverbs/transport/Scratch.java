package io.hotverbs.transport;

import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.RoutingHeader;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Decoded forms that all queue pairs of a device share. None holds anything from one step to the next. */
final class Scratch {
    final Packet inbound = new Packet();
    final Packet outbound = new Packet();
    final WorkRequest request = new WorkRequest();
    final BufferList receiveBuffers = new BufferList();
    /** For what is scattered without having been in a payload: a routing header, or an atomic's result. */
    final MemorySegment bytes = Arena.ofAuto().allocate(RoutingHeader.BYTES, Long.BYTES);
}
