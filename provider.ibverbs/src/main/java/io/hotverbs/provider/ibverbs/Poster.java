package io.hotverbs.provider.ibverbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.hardware.ffi.CFunction;
import io.hotverbs.hardware.ffi.Errnos;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.Struct;
import io.hotverbs.provider.ibverbs.abi.Contexts;
import io.hotverbs.provider.ibverbs.abi.Keys;
import io.hotverbs.provider.ibverbs.abi.Requests;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Turns requests into a chain of C structures, and posts that with one call. */
final class Poster {
    private static final int LONGEST_CHAIN = 64;

    final CFunction toOwnQueue;
    final CFunction toSharedQueue;

    private final CFunction send;
    private final CFunction bind;
    private final Host host;
    private final long buffersStride;
    private final MemorySegment chain = Arena.ofAuto().allocate(LONGEST_CHAIN * Requests.SEND.bytes(), Long.BYTES);
    private final MemorySegment refused = Arena.ofAuto().allocate(JAVA_LONG);
    private final MemorySegment buffers;

    Poster(OpenCard card, Host host, int mostBuffers) {
        this.host = host;
        send = card.operation(Contexts.POST_SEND);
        bind = card.operation(Contexts.BIND_MW);
        toOwnQueue = card.operation(Contexts.POST_RECV);
        toSharedQueue = card.operation(Contexts.POST_SRQ_RECV);
        buffersStride = Math.max(1, mostBuffers) * Requests.BUFFER.bytes();
        buffers = Arena.ofAuto().allocate(LONGEST_CHAIN * buffersStride, Long.BYTES);
    }

    boolean send(long pair, WorkRequest request) {
        if (request.opcode == Opcode.BIND_WINDOW && !request.windowOfType2) {
            return bindType1(pair, request);
        }
        writeSend(0, request);
        return post(send, pair, Requests.SEND, Requests.NEXT, 1, true) == 1;
    }

    int sends(long pair, WorkRequest[] requests, int from, int to) {
        int next = from;
        while (next < to) {
            int count = 0;
            while (count < LONGEST_CHAIN
                    && next + count < to
                    && (next + count == from || hasItsDestination(requests[next + count]))) {
                writeSend(count, requests[next + count]);
                count++;
            }
            int taken = count == 0 ? 0 : post(send, pair, Requests.SEND, Requests.NEXT, count, next == from);
            next += taken;
            if (taken < LONGEST_CHAIN) {
                break;
            }
        }
        return next;
    }

    boolean receive(CFunction function, long queue, long id, BufferList list) {
        writeReceive(0, id, list);
        return post(function, queue, Requests.RECEIVE, Requests.RECEIVE_NEXT, 1, true) == 1;
    }

    int receives(CFunction function, long queue, WorkRequest[] requests, int from, int to) {
        int next = from;
        while (next < to) {
            int count = Math.min(LONGEST_CHAIN, to - next);
            for (int i = 0; i < count; i++) {
                writeReceive(i, requests[next + i].id, requests[next + i].buffers);
            }
            int taken = post(function, queue, Requests.RECEIVE, Requests.RECEIVE_NEXT, count, next == from);
            next += taken;
            if (taken < count) {
                break;
            }
        }
        return next;
    }

    /** Returns how many were taken. A refusal is thrown only if nothing has been taken, and else comes again at the next call. */
    private int post(CFunction function, long queue, Struct kind, Field next, int count, boolean isFirstChain) {
        long first = chain.address();
        for (int i = 1; i <= count; i++) {
            next.set(first + (i - 1) * kind.bytes(), i == count ? 0 : first + i * kind.bytes());
        }
        refused.set(JAVA_LONG, 0, first);
        int failure = function.fast(queue, first, refused.address());
        if (failure == 0) {
            return count;
        }
        long bad = refused.get(JAVA_LONG, 0);
        // Without a request to blame, they are all in the queue and it is the doorbell that has failed.
        if (bad == 0) {
            throw new VerbsException(
                    Errno.EIO, function.failure(Math.abs(failure)).reason());
        }
        int taken = (int) ((bad - first) / kind.bytes());
        if (taken == 0 && isFirstChain) {
            requireFull(function, failure);
        }
        return taken;
    }

    private static void requireFull(CFunction function, int failure) {
        if (Math.abs(failure) != Errnos.ENOMEM.value()) {
            throw new VerbsException(
                    Errno.EINVAL,
                    function.failure(Math.abs(failure)).reason() + "; check the request's keys, ranges and alignment");
        }
    }

    private boolean hasItsDestination(WorkRequest request) {
        return request.addressHandle == 0 || host.addressResource(request.addressHandle) != null;
    }

    private void writeReceive(int index, long id, BufferList list) {
        long at = chain.address() + index * Requests.RECEIVE.bytes();
        Requests.RECEIVE_ID.set(at, id);
        Requests.RECEIVE_BUFFERS.set(at, buffersOf(index));
        Requests.RECEIVE_BUFFER_COUNT.set(at, writeBuffers(buffersOf(index), list));
    }

    private void writeSend(int index, WorkRequest request) {
        long at = chain.address() + index * Requests.SEND.bytes();
        Requests.ID.set(at, request.id);
        Requests.OPCODE.set(at, request.opcode.code());
        Requests.FLAGS.set(at, request.flags);
        Requests.BUFFERS.set(at, buffersOf(index));
        Requests.BUFFER_COUNT.set(
                at,
                request.has(SendFlags.INLINE)
                        ? writeBuffer(
                                buffersOf(index),
                                0,
                                request.inlineData.address() + request.inlineOffset,
                                request.inlineLength)
                        : writeBuffers(buffersOf(index), request.buffers));
        switch (request.opcode) {
            case LOCAL_INVALIDATE, SEND_WITH_INVALIDATE -> Requests.KEY_TO_INVALIDATE.set(at, request.immediate);
            case SEND_WITH_IMMEDIATE, WRITE_WITH_IMMEDIATE ->
                Requests.IMMEDIATE.set(at, Field.networkOrder(request.immediate));
            // Soft-RoCE refuses a bind that has anything here.
            default -> Requests.IMMEDIATE.set(at, 0);
        }
        if (request.addressHandle != 0) {
            writeDestination(at, request);
        } else if (request.opcode.isAtomic()) {
            writeAtomic(at, request);
        } else if (request.opcode == Opcode.BIND_WINDOW) {
            Requests.WINDOW.set(at, request.windowResource);
            Requests.WINDOW_KEY.set(at, request.immediate);
            writeRange(Requests.WINDOW_INFO.addressIn(at), request);
        } else {
            Requests.REMOTE_ADDRESS.set(at, request.remoteAddress);
            Requests.REMOTE_KEY.set(at, request.remoteKey);
        }
    }

    private void writeDestination(long at, WorkRequest request) {
        Resource handle = host.addressResource(request.addressHandle);
        if (handle == null) {
            throw new VerbsException(Errno.EINVAL, "the address handle of request " + request.id + " has been closed");
        }
        Requests.ADDRESS_HANDLE.set(at, handle.address());
        Requests.QUEUE_PAIR.set(at, request.destinationQueuePair);
        Requests.QUEUE_KEY.set(at, request.queueKey);
    }

    private static void writeAtomic(long at, WorkRequest request) {
        Requests.ATOMIC_ADDRESS.set(at, request.remoteAddress);
        Requests.ATOMIC_KEY.set(at, request.remoteKey);
        Requests.COMPARE_OR_ADD.set(at, request.opcode == Opcode.FETCH_AND_ADD ? request.swapOrAdd : request.compare);
        Requests.SWAP.set(at, request.swapOrAdd);
    }

    private static void writeRange(long info, WorkRequest request) {
        Keys.INFO_REGION.set(info, request.regionResource);
        Keys.INFO_ADDRESS.set(info, request.remoteAddress);
        Keys.INFO_LENGTH.set(info, request.windowLength);
        Keys.INFO_ACCESS.set(info, request.access);
    }

    private boolean bindType1(long pair, WorkRequest request) {
        long at = chain.address();
        Keys.BIND_ID.set(at, request.id);
        Keys.BIND_FLAGS.set(at, request.flags);
        writeRange(Keys.BIND_INFO.addressIn(at), request);
        int failure = bind.fast(pair, request.windowResource, at);
        if (failure != 0) {
            requireFull(bind, failure);
        }
        request.immediate = Keys.WINDOW_KEY.getInt(request.windowResource);
        return failure == 0;
    }

    private long buffersOf(int index) {
        return buffers.address() + index * buffersStride;
    }

    private static int writeBuffers(long at, BufferList list) {
        int count = 0;
        for (int i = 0; i < list.size(); i++) {
            count += writeBuffer(at + count * Requests.BUFFER.bytes(), list.key(i), list.address(i), list.length(i));
        }
        return count;
    }

    /** An empty one is left out, since some cards take a length of 0 for 2 GiB. */
    private static int writeBuffer(long at, int key, long address, long length) {
        Requests.BUFFER_ADDRESS.set(at, address);
        Requests.BUFFER_LENGTH.set(at, length);
        Requests.BUFFER_KEY.set(at, key);
        return length == 0 ? 0 : 1;
    }
}
