package io.hotverbs.provider.hfi1.adapter;

import io.hotverbs.transport.tid.Arrival;
import io.hotverbs.wire.opa.TidPacket;
import java.util.List;
import java.util.stream.Stream;

/**
 * The headers of data packets that software has yet to see. The adapter interrupts for one that has INTR set, and otherwise lets some gather.
 * It is empty between rounds, so a swap has nothing to carry.
 */
public final class HeaderQueue {
    /** Linux's default for the interrupt's count. */
    private static final int HEADERS_PER_INTERRUPT = 16;

    /** The driver's interrupt handler. */
    public interface Software {
        void onHeader(TidPacket header, Arrival arrival);
    }

    private static final class Entry {
        final TidPacket header = new TidPacket();
        Arrival arrival = Arrival.IN_SEQUENCE;
    }

    private final List<Entry> entries =
            Stream.generate(Entry::new).limit(HEADERS_PER_INTERRUPT).toList();
    private final Software software;
    private int size;

    public HeaderQueue(Software software) {
        this.software = software;
    }

    public void add(TidPacket packet, Arrival arrival) {
        Entry entry = entries.get(size++);
        copy(packet, entry.header);
        entry.arrival = arrival;
        if (packet.urgent || size == HEADERS_PER_INTERRUPT) {
            interrupt();
        }
    }

    private static void copy(TidPacket from, TidPacket to) {
        to.opcode = from.opcode;
        to.destination = from.destination;
        to.psn = from.psn;
        to.syndrome = from.syndrome;
        to.msn = from.msn;
        to.verbsPsn = from.verbsPsn;
        to.verbsQueuePair = from.verbsQueuePair;
    }

    /** Shows software all that waits. That must come before any eager packet, which keeps the order of arrival. */
    public void interrupt() {
        int waiting = size;
        size = 0;
        for (int index = 0; index < waiting; index++) {
            software.onHeader(entries.get(index).header, entries.get(index).arrival);
        }
    }
}
