package io.hotverbs.provider.hip08.driver;

import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Hands out record doorbells. They belong to one driver and not to the rings: a successor fills its own from the
 * checkpoint, so that a queue can gain or lose its record in a swap.
 */
final class RecordPages {

    private final ArrayDeque<DoorbellRecord> free = new ArrayDeque<>();

    DoorbellRecord allocate() {
        if (free.isEmpty()) {
            ByteBuffer page = ByteBuffer.allocateDirect(Sizing.PAGE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            for (int offset = 0; offset < page.capacity(); offset += Integer.BYTES) {
                free.add(new DoorbellRecord(page, offset));
            }
        }
        return free.remove();
    }

    void release(@Nullable DoorbellRecord record) {
        if (record != null) {
            record.write(0);
            free.add(record);
        }
    }
}
