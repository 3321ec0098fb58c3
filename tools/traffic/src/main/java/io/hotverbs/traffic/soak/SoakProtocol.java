package io.hotverbs.traffic.soak;

import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import java.nio.ByteBuffer;
import java.util.Optional;

/** What the client of a soak between two hosts tells the server, as private data. */
record SoakProtocol(int queuePairs, int size) {

    /** How many rounds each pair has under way. */
    static final int SLOTS = 4;

    private static final int MAGIC = 0x736f616b;
    private static final long MOST_BYTES = 1L << 30;

    /** Returns nothing for another application's request, or one that would need too much memory. */
    static Optional<SoakProtocol> of(byte[] privateData) {
        ByteBuffer in = ByteBuffer.wrap(privateData);
        return in.getInt() == MAGIC
                ? Optional.of(new SoakProtocol(in.getInt(), in.getInt())).filter(SoakProtocol::fit)
                : Optional.empty();
    }

    boolean fit() {
        return queuePairs > 0
                && queuePairs <= SoakPlan.MAX_QUEUE_PAIRS
                && size > 0
                && 2L * SLOTS * queuePairs * size <= MOST_BYTES;
    }

    void requireFit() {
        if (!fit()) {
            throw new WorkloadException(queuePairs + " queue pairs with messages of " + size
                    + " bytes need more than the " + (MOST_BYTES >> 20) + " MiB that a server gives");
        }
    }

    byte[] toPrivateData() {
        return ByteBuffer.allocate(3 * Integer.BYTES)
                .putInt(MAGIC)
                .putInt(queuePairs)
                .putInt(size)
                .array();
    }

    /** A pair's memory has a word for each slot's atomic, then the slots for messages, and then those for WRITEs and READs. */
    long bytesPerPair() {
        return copyAt(SLOTS);
    }

    long wordAt(int slot) {
        return (long) slot * Long.BYTES;
    }

    long messageAt(int slot) {
        return wordAt(SLOTS) + (long) slot * size;
    }

    long copyAt(int slot) {
        return messageAt(SLOTS + slot);
    }

    QueuePair createPair(ProtectionDomain domain, CompletionQueue completions) {
        return domain.createQueuePair(QueuePairSpec.reliable(completions)
                .sendDepth(4 * SLOTS)
                .receiveDepth(SLOTS)
                .signalAll());
    }

    CompletionQueue createCompletionQueue(Context context) {
        return context.createCompletionQueue(5 * SLOTS * queuePairs);
    }
}
