package io.hotverbs.provider.hip08.driver;

import io.hotverbs.provider.hip08.abi.Cqe;
import io.hotverbs.provider.hip08.abi.Doorbell;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.Rings;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A ring that the adapter fills. The driver finds its entries by their owner bits, and tells how far it has read. */
final class Hip08CompletionQueue implements DriverCompletionQueue {

    final int number;
    final Ring ring;
    final @Nullable DoorbellRecord record;
    final Kernel.QueueContext context;

    int consumerIndex;

    /** Steps with each event, which the core takes at once. By it the adapter tells a new request for one from the last one repeated. */
    int armSequence = 1;

    private final Hip08Driver driver;
    private final boolean hasWindows;
    private boolean isBeingCleaned;

    Hip08CompletionQueue(Hip08Driver driver, int number, Sizing.Area area, Rings memory) {
        this.driver = driver;
        this.number = number;
        hasWindows = driver.has(Feature.WINDOWS);
        ring = area.alone(memory, "cqes");
        record = driver.newRecord(Feature.COMPLETION_QUEUE_RECORDS);
        context = driver.kernel.createCompletionQueue(number, ring, record, () -> armSequence++, memory);
    }

    @Override
    public int capacity() {
        return ring.depth - 1;
    }

    @Override
    public int poll(CompletionEntry[] into, int max) {
        if (!isReady(consumerIndex)) {
            // An overrun does not show in the ring. The core learns of it from its event.
            return 0;
        }
        try {
            take(into[0]);
            int count = 1;
            while (count < max && isReady(consumerIndex)) {
                take(into[count++]);
            }
            return count;
        } finally {
            publish();
        }
    }

    private boolean isReady(int counter) {
        return Cqe.OWNER.isSetIn(ring.word(ring.at(counter), Cqe.OWNER)) == ring.ownerBit(counter);
    }

    /** Returns the counter after the newest entry. */
    int endOfReady() {
        int end = consumerIndex;
        while (end - consumerIndex < ring.depth && isReady(end)) {
            end++;
        }
        return end;
    }

    private void take(CompletionEntry entry) {
        int counter = consumerIndex++;
        int at = ring.at(counter);
        Hip08QueuePair pair = driver.queuePairs.get((int) ring.get(at, Cqe.QUEUE_PAIR));
        if (pair == null) {
            throw new CorruptCqeException(this, counter, Cqe.QUEUE_PAIR, "names no queue pair");
        }
        long first = ring.word(at, Cqe.OPCODE);
        int index = (int) Cqe.WQE_INDEX.unpack(first);
        entry.id =
                Cqe.IS_RECEIVE.isSetIn(first) ? retireReceive(pair, counter, index) : retireSend(pair, counter, index);
        CqeReader.read(ring, at, hasWindows, entry);
        if (Cqe.callsForFlush(Cqe.STATUS.unpack(first))) {
            pair.flush();
        }
    }

    private long retireSend(Hip08QueuePair pair, int counter, int index) {
        // Where every request has a completion, the next one is for the oldest, whatever its index says.
        boolean skips = !pair.setup.signalsAll();
        requirePosted(skips ? pair.sends.isPosted(index) : !pair.sends.isEmpty(), pair, counter);
        if (skips) {
            pair.sends.skipTo(index);
        }
        return pair.sends.retireOldest();
    }

    private long retireReceive(Hip08QueuePair pair, int counter, int index) {
        Hip08SharedQueue shared = pair.shared;
        requirePosted(shared == null ? pair.receives.isPosted(index) : shared.isPosted(index), pair, counter);
        return shared == null ? pair.receives.retireOldest() : shared.release(index);
    }

    private void requirePosted(boolean isPosted, Hip08QueuePair pair, int counter) {
        if (!isPosted) {
            throw new CorruptCqeException(
                    this, counter, Cqe.WQE_INDEX, "names no request posted to queue pair " + pair.setup.number());
        }
    }

    private void publish() {
        if (record == null) {
            driver.ring(Doorbell.to(number, Doorbell.CONSUMED)
                    | Doorbell.CONSUMER_INDEX.pack(consumerIndex)
                    | Doorbell.SEQUENCE.pack(1));
        } else {
            record.write(DoorbellRecord.CONSUMER_INDEX.pack(consumerIndex));
        }
    }

    /** Removes a pair's entries. The others close up towards the newest, so that the adapter's place stays right. */
    void clean(Hip08QueuePair pair) {
        isBeingCleaned = true;
        int removed = 0;
        for (int left = endOfReady() - consumerIndex; left > 0; left--) {
            int counter = consumerIndex + left - 1;
            int at = ring.at(counter);
            if (ring.get(at, Cqe.QUEUE_PAIR) == pair.setup.number()) {
                if (pair.shared != null && ring.get(at, Cqe.IS_RECEIVE) != 0) {
                    retireReceive(pair, counter, (int) ring.get(at, Cqe.WQE_INDEX));
                }
                removed++;
            } else if (removed > 0) {
                ring.entry(counter + removed).copyFrom(ring.entry(counter));
                ring.set(ring.at(counter + removed), Cqe.OWNER, ring.ownerBit(counter + removed));
            }
        }
        if (removed > 0) {
            consumerIndex += removed;
            publish();
        }
        isBeingCleaned = false;
    }

    @Override
    public void arm(boolean solicitedOnly) {
        driver.ring(Doorbell.to(number, Doorbell.ARM)
                | Doorbell.CONSUMER_INDEX.pack(consumerIndex & (2 * ring.depth - 1))
                | Doorbell.SOLICITED_ONLY.pack(solicitedOnly)
                | Doorbell.SEQUENCE.pack(armSequence));
    }

    @Override
    public boolean isIntact() {
        return !isBeingCleaned && context.isIntact();
    }

    @Override
    public int checkpointBytes() {
        return 2 * Integer.BYTES + context.checkpointBytes();
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        context.checkpoint(out.putInt(consumerIndex).putInt(armSequence), nowNs);
    }

    @Override
    public void restore(ByteBuffer in) {
        consumerIndex = in.getInt();
        armSequence = in.getInt();
        if (record != null) {
            publish();
        }
        context.restore(in);
    }

    @Override
    public void close() {
        context.close();
        driver.completionQueues.remove(number);
        driver.records.release(record);
    }
}
