package io.hotverbs.queues;

import static io.hotverbs.verbs.SendFlags.INLINE;

import io.hotverbs.transport.Marks;
import io.hotverbs.transport.WorkQueues;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** The layout of the send queue. */
final class SendRing extends WorkRing {
    private static final int ID = 0;

    /** From the top: the count of buffers or of inline bytes (32 bits), the flags (24) and the opcode (8). */
    private static final int CONTROL = 1;

    private static final int REMOTE_ADDRESS = 2;
    private static final int IMMEDIATE_AND_REMOTE_KEY = 3;

    /** Two words that hold an atomic's operands, a key's length and rights, or a datagram's destination. */
    private static final int FIRST_OPERAND = 4;

    private static final int SECOND_OPERAND = 5;

    /** The buffers, or the inline bytes. */
    private static final int BODY = 6;

    private static final int INLINE_BIT = INLINE.bits() << 8;

    /** All that an unsignalled SEND or WRITE may have in the low half of its control word. Their opcodes are 0 to 3. */
    private static final int HARMLESS_BITS = INLINE_BIT | (SendFlags.SOLICITED.bits() << 8) | 3;

    private static final Opcode[] OPCODES = Codes.table(Opcode.values(), Opcode::code);

    private final MemorySegment bytes = MemorySegment.ofArray(words);
    private final boolean datagrams;

    private final boolean hasSpare;

    /** The index of the latest request in the spare slot. It has left that once the tail has passed it. */
    private int spare = -1;

    SendRing(Rings rings, QueuePairSetup setup, boolean hasSpare) {
        super(rings::words, "send", setup.capacity().sendDepth(), hasSpare ? 1 : 0, BODY + bodyWords(setup.capacity()));
        this.hasSpare = hasSpare;
        datagrams = setup.type() == QueuePairType.UD;
    }

    private static int bodyWords(QueuePairCapacity capacity) {
        return Math.max(BUFFER_WORDS * capacity.sendBuffers(), Math.ceilDiv(capacity.inlineBytes(), Long.BYTES));
    }

    @Override
    boolean isFull() {
        return size() >= depth && size() - (isSpareTaken() ? 1 : 0) >= depth;
    }

    private boolean isSpareTaken() {
        return hasSpare
                && Integer.compareUnsigned(spare - tail, size()) < 0
                && (words[offsetOf(spare) + CONTROL] & (Marks.INTERNAL << 8)) != 0;
    }

    boolean addToSpareSlot(WorkRequest request) {
        if (!hasSpare || isSpareTaken()) {
            return false;
        }
        spare = head;
        add(request, request.flags);
        return true;
    }

    /** Frees a slot that no completion will. Behind older requests, it goes with the next that is polled. */
    void releaseIfOldest(int index) {
        tail += index == tail ? 1 : 0;
    }

    void add(WorkRequest request, int flags) {
        int at = offsetOf(head++);
        boolean inline = request.has(INLINE);
        words[at + ID] = request.id;
        words[at + CONTROL] =
                pack(inline ? request.inlineLength : request.buffers.size(), (flags << 8) | request.opcode.code());
        if (request.opcode != Opcode.SEND || datagrams) {
            writeOperands(at, request);
        }
        if (inline) {
            MemorySegment.copy(request.inlineData, request.inlineOffset, bytes, inlineOffset(at), request.inlineLength);
        } else {
            writeBuffers(at + BODY, request.buffers);
        }
    }

    private void writeOperands(int at, WorkRequest request) {
        words[at + REMOTE_ADDRESS] = request.remoteAddress;
        words[at + IMMEDIATE_AND_REMOTE_KEY] = pack(request.immediate, request.remoteKey);
        if (request.opcode.changesKey()) {
            words[at + FIRST_OPERAND] = request.windowLength;
            words[at + SECOND_OPERAND] = request.access;
        } else if (datagrams) {
            words[at + FIRST_OPERAND] = pack(request.addressHandle, request.destinationQueuePair);
            words[at + SECOND_OPERAND] = request.queueKey;
        } else if (request.opcode.isAtomic()) {
            words[at + FIRST_OPERAND] = request.swapOrAdd;
            words[at + SECOND_OPERAND] = request.compare;
        }
    }

    void read(int index, WorkRequest into) {
        int at = offsetOf(index);
        long control = words[at + CONTROL];
        into.id = words[at + ID];
        into.setOpcode(OPCODES[(int) control & 0xff]);
        into.flags = (int) control >>> 8;
        if (into.opcode != Opcode.SEND || datagrams) {
            readOperands(at, into);
        }
        if (into.has(INLINE)) {
            into.inlineData = bytes;
            into.inlineOffset = inlineOffset(at);
            into.inlineLength = (int) high(control);
        } else {
            readBuffers(at + BODY, (int) high(control), into.buffers);
        }
    }

    /** Implements {@link WorkQueues#completeUnsignaled}. */
    int completeUnsignaled(int most, int maxBytes) {
        int count = 0;
        while (count < most && isShortAndUnsignaled(offsetOf(completed + count), maxBytes)) {
            count++;
        }
        completed += count;
        return count;
    }

    private boolean isShortAndUnsignaled(int at, int maxBytes) {
        long control = words[at + CONTROL];
        long count = high(control);
        boolean isInline = (control & INLINE_BIT) != 0;
        return ((int) control & ~HARMLESS_BITS) == 0
                && (isInline ? count <= maxBytes : count == 1 && high(words[at + BODY + 1]) <= maxBytes);
    }

    private void readOperands(int at, WorkRequest into) {
        long immediateAndKey = words[at + IMMEDIATE_AND_REMOTE_KEY];
        long first = words[at + FIRST_OPERAND];
        long second = words[at + SECOND_OPERAND];
        into.remoteAddress = words[at + REMOTE_ADDRESS];
        into.remoteKey = (int) immediateAndKey;
        into.immediate = (int) high(immediateAndKey);
        if (into.opcode.changesKey()) {
            into.windowLength = first;
            into.access = (int) second;
        } else if (datagrams) {
            into.addressHandle = (int) high(first);
            into.destinationQueuePair = (int) first;
            into.queueKey = (int) second;
        } else {
            into.swapOrAdd = first;
            into.compare = second;
        }
    }

    private static long inlineOffset(int at) {
        return (long) (at + BODY) * Long.BYTES;
    }

    @Override
    void checkpoint(ByteBuffer out) {
        super.checkpoint(out);
        out.putInt(spare);
    }

    @Override
    void restore(ByteBuffer in) {
        super.restore(in);
        spare = in.getInt();
    }
}
