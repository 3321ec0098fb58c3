package io.hotverbs.provider.hfi1.adapter;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;

import io.hotverbs.transport.Dma;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidList;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A context's expected entries, in pairs. Where a real entry has a physical address, this has a key and an address.
 * A pair also knows which packets it is for, because on a link that delays packets a stale one would otherwise be
 * placed in whatever its entry has been given to since.
 */
final class ExpectedArray {

    static final int MOST_ENTRIES = 2048;

    // Each of a pair's entries has these two words. A length of 0 makes it invalid.
    private static final int ADDRESS = 0;
    private static final int KEY_AND_LENGTH = 1;
    private static final int ENTRY_WORDS = 2;

    private static final int QUEUE_PAIR = 4;
    private static final int WRITTEN_BY_PEER = 5;
    private static final int FLOW = 6;

    /** The packet with sequence number s belongs at s times the MTU, less this. */
    private static final int ORIGIN = 7;

    private static final int MTU = 8;
    private static final int PAIR_WORDS = 9;

    final EntryGroups groups;

    private final long[] words;

    ExpectedArray(Rings memory, int context, int entries) {
        words = memory.words("entries of context " + context, entries / 2 * PAIR_WORDS);
        groups = new EntryGroups(memory, context, entries / 2);
    }

    boolean map(BufferList sets, int queuePair, Access access, TidList into) {
        int[] pairs = groups.take(sets.size() / 2);
        if (pairs == null) {
            return false;
        }
        into.clear();
        for (int set = 0; set < sets.size(); set += 2) {
            int at = pairs[set / 2] * PAIR_WORDS;
            program(at, sets, set);
            program(at + ENTRY_WORDS, sets, set + 1);
            words[at + QUEUE_PAIR] = queuePair;
            words[at + WRITTEN_BY_PEER] = access == REMOTE_WRITE ? 1 : 0;
            int pages = (int) ((sets.length(set) + sets.length(set + 1)) / TidList.PAGE_BYTES);
            into.add(pairs[set / 2], sets.length(set + 1) == 0 ? TidList.EVEN : TidList.BOTH, pages);
        }
        return true;
    }

    private void program(int entry, BufferList sets, int set) {
        words[entry + ADDRESS] = sets.address(set);
        words[entry + KEY_AND_LENGTH] = ((long) sets.key(set) << Integer.SIZE) | sets.length(set);
    }

    void expect(TidList entries, int flow, int firstSequence, int mtu) {
        long origin = (long) firstSequence * mtu;
        for (int index = 0; index < entries.size(); index++) {
            int at = entries.pair(index) * PAIR_WORDS;
            words[at + FLOW] = flow;
            words[at + ORIGIN] = origin;
            words[at + MTU] = mtu;
            origin += entries.bytes(index);
        }
    }

    void unmap(TidList entries) {
        for (int index = 0; index < entries.size(); index++) {
            int at = entries.pair(index) * PAIR_WORDS;
            Arrays.fill(words, at, at + PAIR_WORDS, 0);
            groups.free(entries.pair(index));
        }
    }

    /** Returns whether a packet lies within valid entries of its queue pair. */
    boolean holds(TidPacket packet) {
        int at = packet.tidPair * PAIR_WORDS;
        if (at >= words.length || words[at + QUEUE_PAIR] != packet.verbsQueuePair || packet.tidControl == 0) {
            return false;
        }
        int even = lengthOf(at);
        int odd = lengthOf(at + ENTRY_WORDS);
        boolean namesOdd = packet.tidControl != TidList.EVEN;
        return even > 0
                && (!namesOdd || odd > 0)
                && positionOf(packet) + packet.payloadLength <= even + (namesOdd ? odd : 0);
    }

    /** Returns whether a packet that this {@link #holds} has the flow and the number that belong to its place. */
    boolean awaits(TidPacket packet) {
        int at = packet.tidPair * PAIR_WORDS;
        return words[at + FLOW] == packet.flow()
                && FlowPsn.sequence(packet.psn) * words[at + MTU] - words[at + ORIGIN] == positionOf(packet);
    }

    /** Writes a payload, which may straddle the two entries. Returns false if a key no longer allows it. */
    boolean place(TidPacket packet, MemorySegment buffer, long payload, Dma dma) {
        int at = packet.tidPair * PAIR_WORDS;
        Access access = words[at + WRITTEN_BY_PEER] == 0 ? LOCAL_WRITE : REMOTE_WRITE;
        int position = positionOf(packet);
        int inEven = Math.clamp(lengthOf(at) - position, 0, packet.payloadLength);
        return write(at, position, access, buffer, payload, inEven, dma)
                && write(
                        at + ENTRY_WORDS,
                        position + inEven - lengthOf(at),
                        access,
                        buffer,
                        payload + inEven,
                        packet.payloadLength - inEven,
                        dma);
    }

    private boolean write(int entry, int offset, Access access, MemorySegment buffer, long from, int length, Dma dma) {
        return length == 0
                || dma.write(
                        (int) (words[entry + KEY_AND_LENGTH] >> Integer.SIZE),
                        words[entry + ADDRESS] + offset,
                        access,
                        buffer,
                        from,
                        length);
    }

    private int positionOf(TidPacket packet) {
        return packet.tidOffset + (packet.tidControl == TidList.ODD ? lengthOf(packet.tidPair * PAIR_WORDS) : 0);
    }

    private int lengthOf(int entry) {
        return (int) words[entry + KEY_AND_LENGTH];
    }
}
