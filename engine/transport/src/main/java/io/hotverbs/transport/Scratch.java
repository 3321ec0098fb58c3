package io.hotverbs.transport;

import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Header;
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
    final CompletionEntry arrival = new CompletionEntry();
    /** For what is scattered without having been in a payload: a routing header, or an atomic's result. */
    final MemorySegment bytes = Arena.ofAuto().allocate(RoutingHeader.BYTES, Long.BYTES);

    /** Returns {@link #arrival} with what the last packet of a message says about it. */
    CompletionEntry arrivalOf(Packet last) {
        boolean immediate = last.type.has(Header.IMMEDIATE);
        boolean invalidates = last.type.has(Header.IETH);
        arrival.flags = (immediate ? CompletionEntry.WITH_IMMEDIATE : 0)
                | (invalidates ? CompletionEntry.WITH_INVALIDATE : 0)
                | (last.solicited ? CompletionEntry.SOLICITED_EVENT : 0);
        arrival.immediate = immediate || invalidates ? last.immediate : 0;
        arrival.sourceQueuePair = 0;
        return arrival;
    }
}
