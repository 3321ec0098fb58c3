package io.hotverbs.queues;

import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.Rings;
import java.nio.ByteBuffer;
import java.util.function.IntSupplier;

final class SoftCompletionQueue implements DriverCompletionQueue {
    private static final int ID = 0;
    private static final int INDEX_AND_QUEUE_PAIR = 1;
    private static final int LENGTH_AND_IMMEDIATE = 2;

    /** From the bottom: the status, the opcode and the flags, a byte each; in the upper half, a datagram's source. */
    private static final int OUTCOME = 3;

    private static final int ENTRY_WORDS = 4;

    private static final String RING = "completions";

    private static final byte UNARMED = 0;
    private static final byte FOR_SOLICITED = 1;
    private static final byte FOR_ANY = 2;

    private static final CompletionStatus[] STATUSES = Codes.table(CompletionStatus.values(), CompletionStatus::code);
    private static final CompletionOpcode[] OPCODES = Codes.table(CompletionOpcode.values(), CompletionOpcode::code);

    private final SoftDriver driver;
    private final int number;
    private final Rings rings;
    private Ring ring;
    private boolean overrun;
    private boolean isTorn;
    private byte armed = UNARMED;

    /** The entries of the caller who is polling. During its round, completions go straight there while there is room. */
    private CompletionEntry[] poller = {};

    private int pollersRoom;
    private int handedOver;

    SoftCompletionQueue(SoftDriver driver, int number, int capacity, Rings rings) {
        this.driver = driver;
        this.number = number;
        this.rings = rings;
        this.ring = new Ring(rings::words, RING, capacity, ENTRY_WORDS);
    }

    /** Reports the request that has {@code index} in the work queue {@code from}. */
    void add(
            WorkRing from,
            int index,
            long id,
            int queuePair,
            CompletionStatus status,
            CompletionOpcode opcode,
            long length,
            int flags,
            int immediate,
            int source) {
        if (handedOver < pollersRoom) {
            describe(poller[handedOver], id, queuePair, status, opcode, length, flags, immediate, source);
            handedOver++;
            from.releaseThrough(index);
        } else {
            int outcome = (flags << 16) | (opcode.code() << 8) | status.code();
            try {
                store(id, Ring.pack(index, queuePair), Ring.pack(length, immediate), Ring.pack(source, outcome));
            } catch (RuntimeException | Error failure) {
                isTorn = true;
                throw failure;
            }
        }
    }

    private void store(long id, long indexAndQueuePair, long lengthAndImmediate, long outcome) {
        if (!overrun && ring.isFull()) {
            overrun = true;
            driver.host.raise(AsyncEvent.Type.CQ_ERR, number);
        }
        if (!overrun) {
            int at = ring.offsetOf(ring.head++);
            ring.words[at + ID] = id;
            ring.words[at + INDEX_AND_QUEUE_PAIR] = indexAndQueuePair;
            ring.words[at + LENGTH_AND_IMMEDIATE] = lengthAndImmediate;
            ring.words[at + OUTCOME] = outcome;
        }
        if (armed != UNARMED && (armed == FOR_ANY || overrun || isSolicited((int) outcome))) {
            armed = UNARMED;
            driver.host.notifyCompletion(number);
        }
    }

    private static void describe(
            CompletionEntry entry,
            long id,
            int queuePair,
            CompletionStatus status,
            CompletionOpcode opcode,
            long length,
            int flags,
            int immediate,
            int source) {
        entry.id = id;
        entry.queuePairNumber = queuePair;
        entry.setOutcome(status, opcode);
        entry.length = length;
        entry.flags = flags;
        entry.immediate = immediate;
        entry.sourceQueuePair = source;
        entry.vendorError = 0;
    }

    /** A failure counts as solicited too. */
    private static boolean isSolicited(int outcome) {
        return (outcome & 0xff) != CompletionStatus.SUCCESS.code()
                || ((outcome >>> 16) & CompletionEntry.SOLICITED_EVENT) != 0;
    }

    @Override
    public int capacity() {
        return ring.depth;
    }

    @Override
    public int poll(CompletionEntry[] into, int max) {
        int ready = ring.size();
        if (ready == 0) {
            return overrun ? OVERRUN : 0;
        }
        int count = Math.min(max, ready);
        take(into[0]);
        for (int i = 1; i < count; i++) {
            take(into[i]);
        }
        return count;
    }

    /** An armed queue stores its completions, so that it raises its event. */
    @Override
    @SuppressWarnings("ReferenceEquality") // with G1, storing the same reference again would cost a barrier
    public int poll(CompletionEntry[] into, int max, IntSupplier round) {
        if (ring.size() > 0 || overrun) {
            return poll(into, max);
        }
        if (poller != into) {
            poller = into;
        }
        handedOver = 0;
        pollersRoom = armed == UNARMED ? max : 0;
        int work = round.getAsInt();
        pollersRoom = 0;
        return handedOver > 0 || work == 0 ? handedOver : poll(into, max);
    }

    private void take(CompletionEntry entry) {
        int at = ring.offsetOf(ring.tail++);
        long indexAndQueuePair = ring.words[at + INDEX_AND_QUEUE_PAIR];
        long lengthAndImmediate = ring.words[at + LENGTH_AND_IMMEDIATE];
        int outcome = (int) ring.words[at + OUTCOME];
        describe(
                entry,
                ring.words[at + ID],
                (int) indexAndQueuePair,
                STATUSES[outcome & 0xff],
                OPCODES[(outcome >>> 8) & 0xff],
                Ring.high(lengthAndImmediate),
                outcome >>> 16,
                (int) lengthAndImmediate,
                (int) Ring.high(ring.words[at + OUTCOME]));
        SoftQueuePair pair = driver.queuePairs.get(entry.queuePairNumber);
        if (pair != null) {
            pair.onPolled(entry.opcode, (int) Ring.high(indexAndQueuePair));
        }
    }

    @Override
    public void arm(boolean solicitedOnly) {
        armed = solicitedOnly && armed != FOR_ANY ? FOR_SOLICITED : FOR_ANY;
    }

    @Override
    public void resize(int capacity) {
        ring.requireFitsIn(capacity, "unpolled completions");
        var resized = new Ring(rings::replaceWords, RING, capacity, ENTRY_WORDS);
        ring.moveAllTo(resized);
        ring = resized;
    }

    @Override
    public boolean isIntact() {
        return !isTorn;
    }

    @Override
    public int checkpointBytes() {
        return 2 * Integer.BYTES + 2;
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        ring.checkpoint(out);
        out.put((byte) (overrun ? 1 : 0)).put(armed);
    }

    @Override
    public void restore(ByteBuffer in) {
        ring.restore(in);
        overrun = in.get() != 0;
        armed = in.get();
    }

    @Override
    public void close() {
        driver.completionQueues.remove(number);
    }
}
