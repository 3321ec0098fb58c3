package io.hotverbs.provider.hip08.adapter;

import io.hotverbs.provider.hip08.abi.Cqe;
import io.hotverbs.provider.hip08.abi.Doorbell;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.spi.Rings;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes CQEs, and raises the events that the driver has asked for. */
final class ModelledCompletionQueue extends ModelledQueue {

    // Each outranks those before it.
    private static final byte UNARMED = 0;
    private static final byte FOR_SOLICITED = 1;
    private static final byte FOR_ANY = 2;

    private final Adapter adapter;
    private final int number;
    private final Ring ring;
    private final @Nullable DoorbellRecord record;
    private final Runnable onEvent;

    private int produced;
    private int rungConsumed;
    private boolean overrun;
    private boolean isBeingFilled;
    private byte armed = UNARMED;
    private byte armSequence;

    ModelledCompletionQueue(
            Adapter adapter, int number, Ring ring, @Nullable DoorbellRecord record, Runnable onEvent, Rings memory) {
        super(memory);
        this.adapter = adapter;
        this.number = number;
        this.ring = ring;
        this.record = record;
        this.onEvent = onEvent;
    }

    @Override
    void onDoorbell(long doorbell) {
        if (Doorbell.COMMAND.unpack(doorbell) == Doorbell.CONSUMED) {
            rungConsumed = Doorbell.CONSUMER_INDEX.widen(doorbell, rungConsumed);
            return;
        }
        // With the sequence number of a request that has had its event, this is that request once more.
        byte sequence = (byte) Doorbell.SEQUENCE.unpack(doorbell);
        if (sequence != armSequence || armed != UNARMED) {
            armSequence = sequence;
            armed = (byte) Math.max(armed, Doorbell.SOLICITED_ONLY.isSetIn(doorbell) ? FOR_SOLICITED : FOR_ANY);
        }
    }

    private int consumed() {
        return record == null
                ? rungConsumed
                : DoorbellRecord.CONSUMER_INDEX.widen(record.read(), produced - ring.depth);
    }

    /** Reports a request. {@code first} is the CQE's first word, without the owner bit. */
    void add(long first, int queuePair, long byteCount, boolean solicited) {
        isBeingFilled = true;
        if (!overrun && produced - consumed() >= ring.depth - 1) {
            overrun = true;
            adapter.host.raise(AsyncEvent.Type.CQ_ERR, number);
        }
        if (!overrun) {
            write(first, queuePair, byteCount);
        }
        if (armed == FOR_ANY || (armed == FOR_SOLICITED && (solicited || overrun || Cqe.STATUS.isSetIn(first)))) {
            armed = UNARMED;
            onEvent.run();
            adapter.host.notifyCompletion(number);
        }
        isBeingFilled = false;
    }

    private void write(long first, int queuePair, long byteCount) {
        int at = ring.at(produced);
        ring.setWord(at, Cqe.QUEUE_PAIR, Cqe.QUEUE_PAIR.pack(queuePair));
        ring.setWord(at, Cqe.BYTE_COUNT, Cqe.BYTE_COUNT.pack(byteCount));
        ring.setWord(at, Cqe.OWNER, first | Cqe.OWNER.pack(ring.ownerBit(produced++)));
    }

    boolean isOverrun() {
        return overrun;
    }

    @Override
    public boolean isIntact() {
        return !isBeingFilled;
    }

    @Override
    public int checkpointBytes() {
        return 2 * Integer.BYTES + 3;
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        out.putInt(produced)
                .putInt(consumed())
                .put((byte) (overrun ? 1 : 0))
                .put(armed)
                .put(armSequence);
    }

    @Override
    public void restore(ByteBuffer in) {
        produced = in.getInt();
        rungConsumed = in.getInt();
        overrun = in.get() != 0;
        armed = in.get();
        armSequence = in.get();
    }

    @Override
    public void close() {
        adapter.completionQueues.remove(number);
    }
}
