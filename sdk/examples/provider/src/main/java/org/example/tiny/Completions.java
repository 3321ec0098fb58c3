package org.example.tiny;

import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.Rings;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** A completion queue. */
final class Completions implements DriverCompletionQueue {
    private static final int ENTRY_BYTES = 40;

    private final TinyDriver driver;
    private final int number;
    private final int capacity;
    private final MemorySegment ring;
    private long added;
    private long polled;
    private boolean overrun;

    Completions(TinyDriver driver, int number, int capacity, Rings rings) {
        this.driver = driver;
        this.number = number;
        this.capacity = capacity;
        this.ring = rings.memory("completions", (long) capacity * ENTRY_BYTES);
    }

    /** {@code cursor} is how far polling this entry frees its work queue. */
    void add(CompletionEntry entry, long cursor) {
        overrun |= added - polled == capacity;
        if (!overrun) {
            ByteBuffer out =
                    slot(added++).putLong(entry.id).putInt(entry.status.code()).putInt(entry.opcode.code());
            out.putInt(entry.queuePairNumber)
                    .putInt((int) entry.length)
                    .putInt(entry.flags)
                    .putInt(entry.immediate);
            out.putLong(cursor);
        }
    }

    @Override
    public int poll(CompletionEntry[] into, int max) {
        int count = (int) Math.min(max, added - polled);
        for (int i = 0; i < count; i++) {
            take(slot(polled++), into[i]);
        }
        return count == 0 && overrun ? OVERRUN : count;
    }

    private void take(ByteBuffer in, CompletionEntry entry) {
        entry.id = in.getLong();
        entry.status = Codes.status(in.getInt());
        entry.opcode = Codes.completion(in.getInt());
        entry.queuePairNumber = in.getInt();
        entry.length = in.getInt();
        entry.flags = in.getInt();
        entry.immediate = in.getInt();
        entry.sourceQueuePair = 0;
        entry.vendorError = 0;
        TinyQp pair = driver.pairs.get(entry.queuePairNumber);
        if (pair != null) {
            (entry.opcode.isReceive() ? pair.receives : pair.sends).freeUpTo(in.getLong());
        }
    }

    private ByteBuffer slot(long cursor) {
        return ring.asSlice(cursor % capacity * ENTRY_BYTES, ENTRY_BYTES).asByteBuffer();
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public int checkpointBytes() {
        return 2 * Long.BYTES + Integer.BYTES;
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        out.putLong(added).putLong(polled).putInt(overrun ? 1 : 0);
    }

    @Override
    public void restore(ByteBuffer in) {
        added = in.getLong();
        polled = in.getLong();
        overrun = in.getInt() != 0;
    }

    @Override
    public void close() {
        driver.completionQueues.remove(number);
    }
}
