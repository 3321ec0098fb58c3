package io.hotverbs.provider.hip08.adapter;

import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.verbs.spi.Rings;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** A queue that doorbells reach. It remembers the latest, in memory that a swap leaves alone. */
abstract class ModelledQueue implements Kernel.QueueContext {

    private static final int REMEMBERED = 8;

    /** The doorbells as a ring, and then how many there have been. */
    private final long[] log;

    ModelledQueue(Rings memory) {
        log = memory.words("doorbells", REMEMBERED + 1);
    }

    abstract void onDoorbell(long doorbell);

    final void ring(long doorbell) {
        log[(int) log[REMEMBERED]++ & (REMEMBERED - 1)] = doorbell;
        onDoorbell(doorbell);
    }

    @Override
    public final SequencedMap<Long, Long> recentDoorbells() {
        SequencedMap<Long, Long> recent = new LinkedHashMap<>();
        for (long serial = Math.max(0, log[REMEMBERED] - REMEMBERED); serial < log[REMEMBERED]; serial++) {
            recent.put(serial, log[(int) (serial % REMEMBERED)]);
        }
        return recent;
    }
}
