package io.hotverbs.provider.hfi1.adapter;

import static io.hotverbs.wire.opa.TidList.PAGE_BYTES;

import io.hotverbs.verbs.spi.BufferList;

/**
 * Cuts a segment's pages into sets that an expected entry can hold: physically contiguous, and a power of two long.
 * Sets go into entries two by two, and each such pair but the last holds a whole number of packets.
 */
final class PageSets {

    private final PhysicalMemory memory;
    private final BufferList runs = new BufferList();
    private final BufferList sets = new BufferList();

    PageSets(PhysicalMemory memory) {
        this.memory = memory;
    }

    /** Returns an even number of sets, some of which may be empty. The list is good until the next call. */
    BufferList of(BufferList pages, int mtu) {
        findRuns(pages);
        sets.clear();
        for (int run = 0; run < runs.size(); run++) {
            if (mtu == PAGE_BYTES) {
                cut(runs.key(run), runs.address(run), runs.length(run));
            } else {
                cutInCouples(runs.key(run), runs.address(run), runs.length(run));
            }
        }
        padToPair();
        return sets;
    }

    private void findRuns(BufferList pages) {
        runs.clear();
        for (int buffer = 0; buffer < pages.size(); buffer++) {
            for (long done = 0; done < pages.length(buffer); ) {
                long address = pages.address(buffer) + done;
                long length = Math.min(pages.length(buffer) - done, (long) memory.runFrom(address) * PAGE_BYTES);
                runs.add(pages.key(buffer), address, length);
                done += length;
            }
        }
    }

    /** A packet is two pages. Where it straddles two runs, its pages make a pair by themselves. */
    private void cutInCouples(int key, long address, long length) {
        long first = sets.size() % 2 == 0 ? 0 : PAGE_BYTES;
        long last = (length - first) % (2 * PAGE_BYTES);
        cut(key, address, first);
        cut(key, address + first, length - first - last);
        padToPair();
        cut(key, address + length - last, last);
    }

    private void cut(int key, long address, long length) {
        for (long done = 0; done < length; ) {
            long size = Long.highestOneBit(length - done);
            sets.add(key, address + done, size);
            done += size;
        }
    }

    private void padToPair() {
        if (sets.size() % 2 != 0) {
            sets.add(0, 0, 0);
        }
    }
}
