package io.hotverbs.core.rules;

import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static java.util.Objects.requireNonNull;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.MappedFiles;
import io.hotverbs.verbs.internal.Reasons;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Fills in requests for one queue pair, refusing what does not fit it. */
public final class RequestRules {
    private final QueuePairCapacity capacity;
    private final long maxMessageBytes;

    public RequestRules(QueuePairCapacity capacity, Limits limits) {
        this.capacity = capacity;
        this.maxMessageBytes = limits.get(Limit.MESSAGE_BYTES);
    }

    /** {@code operand} is whichever the opcode has: immediate data, a key to invalidate, or an atomic's new value. */
    public void begin(
            WorkRequest request,
            Opcode opcode,
            long id,
            @Nullable RemoteRegion remote,
            long remoteOffset,
            long operand,
            long compare,
            SendFlags flags) {
        request.id = id;
        request.setOpcode(opcode);
        request.flags = flags.bits();
        request.immediate = (int) operand;
        request.swapOrAdd = operand;
        request.compare = compare;
        request.addressHandle = 0;
        request.buffers.clear();
        if (opcode.completion() == CompletionOpcode.WRITE || opcode.fetches()) {
            aim(request, requireNonNull(remote), remoteOffset);
        }
        if (request.has(INLINE)) {
            beginInline(request);
        }
    }

    private void beginInline(WorkRequest request) {
        if (request.opcode.fetches() || request.opcode.changesKey()) {
            throw new VerbsException(EINVAL, "only a SEND or WRITE can be INLINE, not a " + request.opcode);
        }
        if (request.inlineData.byteSize() < capacity.inlineBytes()) {
            request.inlineData = Arena.ofAuto().allocate(capacity.inlineBytes());
        }
        request.inlineLength = 0;
    }

    private static void aim(WorkRequest request, RemoteRegion remote, long offset) {
        Limits.requireRange("a remote offset", offset, 0, Long.MAX_VALUE);
        request.remoteAddress = remote.address() + offset;
        request.remoteKey = remote.key();
    }

    public void addToSend(WorkRequest request, MemoryRegion region, long offset, long length) {
        if (request.has(INLINE)) {
            addInline(request, region.memory(), offset, length);
        } else {
            add(request.buffers, capacity.sendBuffers(), region, offset, length);
        }
    }

    public void addToReceive(BufferList buffers, MemoryRegion region, long offset, long length) {
        if (capacity.receiveBuffers() == 0) {
            throw noReceiveQueue();
        }
        add(buffers, capacity.receiveBuffers(), region, offset, length);
    }

    private void add(BufferList buffers, int maxBuffers, MemoryRegion region, long offset, long length) {
        Limits.requireRange("the number of buffers in a request", buffers.size() + 1, 0, maxBuffers);
        Limits.requireRange("an offset", offset, 0, Long.MAX_VALUE);
        Limits.requireRange("a length", length, 0, maxMessageBytes - buffers.totalLength());
        buffers.add(region.localKey(), region.address() + offset, length);
    }

    /** The bytes are staged here, so that a fault in the caller's memory is never taken for one in the driver. */
    public void addInline(WorkRequest request, MemorySegment data, long offset, long length) {
        if (!request.has(INLINE)) {
            throw new VerbsException(EINVAL, "inline data needs a request with the INLINE flag");
        }
        Limits.requireRange("the length of inline data", length, 0, capacity.inlineBytes() - request.inlineLength);
        try {
            MemorySegment.copy(data, offset, request.inlineData, request.inlineLength, length);
            MappedFiles.confirm(data);
        } catch (IndexOutOfBoundsException | IllegalStateException | WrongThreadException | InternalError unreadable) {
            throw new VerbsException(EINVAL, "the inline data cannot be read: " + Reasons.of(unreadable), unreadable);
        }
        request.inlineLength += (int) length;
    }

    public static VerbsException noReceiveQueue() {
        return new VerbsException(
                EINVAL,
                "the queue pair has no receive queue of its own: it was made with a shared one, or with a depth of 0");
    }
}
