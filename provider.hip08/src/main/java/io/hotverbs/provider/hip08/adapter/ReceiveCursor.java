package io.hotverbs.provider.hip08.adapter;

import io.hotverbs.provider.hip08.abi.Doorbell;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** How far the adapter has got in a queue of receives, and how far the driver has said that it goes. */
final class ReceiveCursor {

    static final int CHECKPOINT_BYTES = 2 * Integer.BYTES;

    private final @Nullable DoorbellRecord record;
    private int rungHead;
    private int taken;

    ReceiveCursor(@Nullable DoorbellRecord record) {
        this.record = record;
    }

    void onDoorbell(long doorbell) {
        rungHead = Doorbell.HEAD.widen(doorbell, taken);
    }

    int available() {
        return (record == null ? rungHead : DoorbellRecord.HEAD.widen(record.read(), taken)) - taken;
    }

    /** Returns the counter of the oldest available receive. */
    int take() {
        return taken++;
    }

    /** The driver leaves its record as it is, which would then announce receives that are not there. */
    void reset() {
        rungHead = taken = 0;
        if (record != null) {
            record.write(0);
        }
    }

    void checkpoint(ByteBuffer out) {
        out.putInt(taken + available()).putInt(taken);
    }

    void restore(ByteBuffer in) {
        rungHead = in.getInt();
        taken = in.getInt();
        if (Integer.compareUnsigned(rungHead - taken, 1 << 16) > 0) {
            throw new IllegalArgumentException("the checkpoint has more receives than a queue holds");
        }
    }
}
