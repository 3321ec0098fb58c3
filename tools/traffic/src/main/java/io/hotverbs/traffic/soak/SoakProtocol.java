package io.hotverbs.traffic.soak;

import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.RemoteRegion;
import java.nio.ByteBuffer;
import java.util.Optional;

/** What the two hosts of a soak tell each other in the private data of a connection, and the layout of the server's memory. */
record SoakProtocol(int queuePairs, int size) {

    /** How many rounds the server has room for on each queue pair. */
    static final int SLOTS = 4;

    private static final long COUNTER_BYTES = 32;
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

    static byte[] toPrivateData(RemoteRegion region) {
        return ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                .putLong(region.address())
                .putInt(region.key())
                .array();
    }

    /** Returns the memory that the server has offered when it accepted. */
    RemoteRegion regionIn(byte[] privateData) {
        ByteBuffer in = ByteBuffer.wrap(privateData);
        return new RemoteRegion(in.getLong(), bytesPerPair(), in.getInt());
    }

    /** A queue pair's memory has the counter for atomics, then the slots for SENDs, and then those for WRITEs and READs. */
    long bytesPerPair() {
        return copyAt(SLOTS);
    }

    long messageAt(int slot) {
        return COUNTER_BYTES + (long) slot * size;
    }

    long copyAt(int slot) {
        return messageAt(SLOTS + slot);
    }
}
