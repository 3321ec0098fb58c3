package io.hotverbs.provider.hip08.abi;

import java.nio.ByteBuffer;

/** A doorbell that is a word of host memory, which the adapter reads when it needs to. */
public final class DoorbellRecord {

    /** What a work queue's record holds. */
    public static final Field HEAD = new Field("head", 15, 0);

    /** What a completion queue's record holds. */
    public static final Field CONSUMER_INDEX = new Field("consumer_index", 23, 0);

    private final ByteBuffer page;
    private final int offset;

    public DoorbellRecord(ByteBuffer page, int offset) {
        this.page = page;
        this.offset = offset;
    }

    public long read() {
        return page.getInt(offset);
    }

    public void write(long word) {
        page.putInt(offset, (int) word);
    }
}
