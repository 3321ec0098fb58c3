package io.hotverbs.provider.hfi1.adapter;

import io.hotverbs.wire.opa.TidList;
import java.util.BitSet;

/** Which pages are neighbours in physical memory. Runs of the given lengths follow each other from address 0, over and over. */
final class PhysicalMemory {

    private final BitSet runStarts = new BitSet();
    private int period;

    PhysicalMemory(String runs) {
        for (String pages : runs.split(",", -1)) {
            runStarts.set(period);
            period += Integer.parseInt(pages);
        }
    }

    /** Returns how many pages there are from this one to the end of its run. */
    int runFrom(long address) {
        int page = (int) (Long.divideUnsigned(address, TidList.PAGE_BYTES) % period);
        int next = runStarts.nextSetBit(page + 1);
        return (next < 0 ? period : next) - page;
    }
}
