package io.hotverbs.transport.tid;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.wire.opa.TidList;

/**
 * The expected entries and hardware flows that some of an adapter's queue pairs share. They are the card's memory, and
 * stay as they are in a swap.
 */
public interface ReceiveContext {

    int NO_FLOW = -1;

    int number();

    int jobKey();

    /**
     * Takes a flow, the preferred one if it is free, and programs it to the start of its next generation.
     *
     * @param seed what its first generation is made of, if it has never had one
     * @return its index, or {@link #NO_FLOW}
     */
    int takeFlow(int preferred, long seed);

    /** Has a flow expect the start of a generation, and forget its errors. */
    void programFlow(int flow, int generation);

    /** Returns the flow PSN that a flow expects. It stands still from the first sequence error on. */
    int expectedPsn(int flow);

    void releaseFlow(int flow);

    /**
     * Maps whole pages into expected entries, all or none. Each packet is checked against their keys as it is placed.
     *
     * @param access the right that the keys must have
     * @return false if too few entries are free
     */
    boolean map(BufferList pages, int queuePair, Access access, int mtu, TidList into);

    /** Says which packets mapped entries are for: those of a flow, from the sequence number that their first byte has. */
    void expect(TidList entries, int flow, int firstSequence, int mtu);

    void unmap(TidList entries);
}
