package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.provider.hip08.abi.SendWqe.BODY;
import static io.hotverbs.provider.hip08.abi.SendWqe.BUFFER_COUNT;
import static io.hotverbs.provider.hip08.abi.SendWqe.COMPARE;
import static io.hotverbs.provider.hip08.abi.SendWqe.CONTROL;
import static io.hotverbs.provider.hip08.abi.SendWqe.EXTENDED_START;
import static io.hotverbs.provider.hip08.abi.SendWqe.IMMEDIATE;
import static io.hotverbs.provider.hip08.abi.SendWqe.INLINE_IS_EXTENDED;
import static io.hotverbs.provider.hip08.abi.SendWqe.INNER_BUFFERS;
import static io.hotverbs.provider.hip08.abi.SendWqe.INVALID_OPCODE;
import static io.hotverbs.provider.hip08.abi.SendWqe.IS_INLINE;
import static io.hotverbs.provider.hip08.abi.SendWqe.IS_SIGNALED;
import static io.hotverbs.provider.hip08.abi.SendWqe.IS_SOLICITED;
import static io.hotverbs.provider.hip08.abi.SendWqe.LENGTH;
import static io.hotverbs.provider.hip08.abi.SendWqe.OPCODE;
import static io.hotverbs.provider.hip08.abi.SendWqe.OWNER;
import static io.hotverbs.provider.hip08.abi.SendWqe.REMOTE_ADDRESS;
import static io.hotverbs.provider.hip08.abi.SendWqe.REMOTE_KEY;
import static io.hotverbs.provider.hip08.abi.SendWqe.STRONG_ORDER;
import static io.hotverbs.provider.hip08.abi.SendWqe.SWAP_OR_ADD;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_ATOMIC;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_LENGTH_HIGH;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_LENGTH_LOW;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_READ;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_TYPE_2;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_WRITE;
import static io.hotverbs.provider.hip08.abi.SendWqe.codeOf;
import static io.hotverbs.provider.hip08.abi.SendWqe.isRemote;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static io.hotverbs.verbs.SendFlags.SOLICITED;

import io.hotverbs.provider.hip08.abi.QueuePairRings;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.provider.hip08.abi.Sge;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.MemorySegment;

/**
 * Builds one send queue's WQEs. A slot is not cleared first, and a refused request leaves behind what had been written
 * of it. The owner bit comes last, so the adapter takes neither for a request.
 */
final class SendWqeWriter {

    final Ring extended;

    /** The counter of the next entry of the extended area. */
    int cursor;

    private final Ring ring;
    private final int buffersPerSend;
    private final int inlineBytes;
    private final boolean hasWindows;

    SendWqeWriter(QueuePairRings rings, Sizing.PairAreas areas, boolean hasWindows) {
        this.ring = rings.sends();
        this.extended = rings.extended();
        this.buffersPerSend = areas.buffersPerSend();
        this.inlineBytes = areas.granted().inlineBytes();
        this.hasWindows = hasWindows;
    }

    void requireRoomForBuffers(WorkRequest request) {
        Sizing.require("the number of buffers in a request", request.buffers.size(), 0, buffersPerSend);
    }

    /** Writes a request into the slot that {@code counter} names, or throws {@code EINVAL}. */
    void write(int counter, WorkRequest request) {
        int at = ring.at(counter);
        long control = flagsOf(request);
        if (request.opcode.changesKey() && (!hasWindows || request.opcode == Opcode.FAST_REGISTER)) {
            ring.set(at, CONTROL, control | OPCODE.pack(request.opcode == Opcode.FAST_REGISTER ? INVALID_OPCODE : 0));
            throw new VerbsException(EINVAL, "this hip08 does not take " + request.opcode);
        }
        control |= OPCODE.pack(codeOf(request.opcode));
        ring.set(at, CONTROL, control);
        if (request.opcode == Opcode.BIND_WINDOW) {
            writeBind(at, request);
        } else {
            writeOperands(at, request);
            cursor = writeBody(at, request);
        }
        ring.set(at, CONTROL, control | OWNER.pack(ring.ownerBit(counter)));
    }

    private long flagsOf(WorkRequest request) {
        boolean ordered = request.has(FENCE) || (hasWindows && request.opcode == Opcode.LOCAL_INVALIDATE);
        return IS_SIGNALED.pack(request.has(SIGNALED))
                | STRONG_ORDER.pack(ordered)
                | IS_SOLICITED.pack(request.has(SOLICITED))
                | IS_INLINE.pack(request.has(INLINE));
    }

    private void writeOperands(int at, WorkRequest request) {
        int immediate = switch (request.opcode) {
            case SEND_WITH_IMMEDIATE, WRITE_WITH_IMMEDIATE, SEND_WITH_INVALIDATE, LOCAL_INVALIDATE -> request.immediate;
            default -> 0;
        };
        ring.set(at, IMMEDIATE, immediate);
        if (isRemote(request.opcode)) {
            writeTarget(at, request);
        }
        ring.set(at, EXTENDED_START, extended.depth == 0 ? 0 : extended.slot(cursor));
    }

    private void writeTarget(int at, WorkRequest request) {
        ring.set(at, REMOTE_KEY, request.remoteKey);
        ring.setWord(at, REMOTE_ADDRESS, request.remoteAddress);
    }

    private void writeBind(int at, WorkRequest request) {
        ring.set(at, IMMEDIATE, request.immediate);
        ring.set(at, WINDOW_LENGTH_LOW, request.windowLength);
        ring.set(at, WINDOW_LENGTH_HIGH, request.windowLength >>> Integer.SIZE);
        writeTarget(at, request);
        ring.set(at, WINDOW_TYPE_2, request.windowOfType2);
        ring.set(at, WINDOW_ATOMIC, (request.access & REMOTE_ATOMIC.bit()) != 0);
        ring.set(at, WINDOW_READ, (request.access & REMOTE_READ.bit()) != 0);
        ring.set(at, WINDOW_WRITE, (request.access & REMOTE_WRITE.bit()) != 0);
    }

    /** Returns the cursor after the request. */
    private int writeBody(int at, WorkRequest request) {
        if (request.opcode.isAtomic()) {
            return writeAtomic(at, request);
        }
        if (request.has(INLINE)) {
            writeInline(at, request);
            return cursor;
        }
        return writeBuffers(at, request.buffers, request.buffers.size());
    }

    /** Writes the non-empty ones among the first {@code size} buffers, and returns the cursor after them. */
    private int writeBuffers(int at, BufferList buffers, int size) {
        int next = cursor;
        int count = 0;
        long length = 0;
        for (int entry = 0; entry < size; entry++) {
            if (buffers.length(entry) == 0) {
                continue;
            }
            if (count < INNER_BUFFERS) {
                Sge.write(ring, at + BODY + count * Sge.BYTES, buffers, entry);
            } else {
                Sge.write(extended, extended.at(next++), buffers, entry);
            }
            count++;
            length += buffers.length(entry);
        }
        ring.set(at, LENGTH, length);
        ring.set(at, BUFFER_COUNT, count);
        return next;
    }

    /** The count is that of the buffers which the data came from. Data that came without any counts as one. */
    private void writeInline(int at, WorkRequest request) {
        int count = request.buffers.size() == 0 && request.inlineLength > 0 ? 1 : 0;
        for (int entry = 0; entry < request.buffers.size(); entry++) {
            count += request.buffers.length(entry) == 0 ? 0 : 1;
        }
        ring.set(at, LENGTH, request.inlineLength);
        ring.set(at, BUFFER_COUNT, count);
        if (request.opcode == Opcode.READ) {
            throw new VerbsException(EINVAL, "a READ cannot be inline");
        }
        Sizing.require("the length of inline data", request.inlineLength, 0, inlineBytes);
        ring.set(at, INLINE_IS_EXTENDED, false);
        MemorySegment.copy(
                request.inlineData, request.inlineOffset, ring.memory, (long) at + BODY, request.inlineLength);
    }

    private int writeAtomic(int at, WorkRequest request) {
        writeBuffers(at, request.buffers, Math.min(1, request.buffers.size()));
        long width = ring.get(at, LENGTH);
        if (width != 8 && width != 16 && width != 32 && width != 64) {
            throw new VerbsException(EINVAL, "an atomic has one buffer of 8, 16, 32 or 64 bytes, not of " + width);
        }
        boolean swaps = request.opcode == Opcode.COMPARE_AND_SWAP;
        boolean fits = width == Long.BYTES;
        ring.setWord(at, SWAP_OR_ADD, fits ? request.swapOrAdd : 0);
        ring.setWord(at, COMPARE, fits && swaps ? request.compare : 0);
        return fits ? cursor : writeWideOperands(request, (int) width, swaps);
    }

    /** A wide atomic's operands do not fit their fields, which hold their addresses in the request's inline data. */
    private int writeWideOperands(WorkRequest request, int width, boolean swaps) {
        Sizing.require(
                "the number of buffers that a wide atomic needs",
                width / Long.BYTES + INNER_BUFFERS,
                0,
                buffersPerSend);
        if (request.swapOrAdd == 0 || (swaps && request.compare == 0)) {
            throw new VerbsException(EINVAL, "an operand of a wide atomic has no address");
        }
        int next = spill(cursor, request.inlineData.asSlice(request.swapOrAdd, width));
        return spill(
                next,
                swaps ? request.inlineData.asSlice(request.compare, width) : MemorySegment.ofArray(new byte[width]));
    }

    private int spill(int next, MemorySegment operand) {
        for (long offset = 0; offset < operand.byteSize(); offset += Sge.BYTES) {
            extended.entry(next++).copyFrom(operand.asSlice(offset, Sge.BYTES));
        }
        return next;
    }
}
