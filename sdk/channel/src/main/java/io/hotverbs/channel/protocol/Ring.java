package io.hotverbs.channel.protocol;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.MappedFiles;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The ring buffer of one direction. A byte's place is its position in the stream, modulo the size. The memory belongs to no
 * device, so it survives the loss of one.
 */
final class Ring {
    static final int LEAST_BYTES = 8 << 10;
    static final int MOST_BYTES = 64 << 20;

    private static final int PAGE_BYTES = 4096;

    final int size;
    final MemorySegment memory;

    private final @Nullable Arena arena;
    private final ByteBuffer bytes;

    private Ring(MemorySegment memory, @Nullable Arena arena) {
        this.size = (int) memory.byteSize();
        this.memory = memory;
        this.arena = arena;
        this.bytes = memory.asByteBuffer();
    }

    /** The size must be a power of two. */
    @SuppressWarnings("MustBeClosedChecker") // free() closes it
    static Ring allocate(int size) {
        Arena arena = Arena.ofShared();
        try {
            return new Ring(arena.allocate(size, PAGE_BYTES), arena);
        } catch (OutOfMemoryError tooMuch) {
            throw new VerbsException(Errno.ENOMEM, "there is no memory for a buffer of " + size + " bytes", tooMuch);
        }
    }

    /** Returns a new ring that is registered on a connection, or null if there is no memory for it. */
    static @Nullable Ring tryRegistered(int size, @Nullable RcConnection connection, Access... access) {
        Ring ring = null;
        try {
            ring = allocate(size);
            if (connection != null) {
                connection.register(ring, access);
            }
            return ring;
        } catch (VerbsException | OutOfMemoryError refusal) {
            // If the device has failed, the next request shows that.
            if (ring != null) {
                ring.free();
            }
            return null;
        }
    }

    /** Makes a ring that needs no {@link #free}, and cannot be registered. */
    static Ring onHeap(long leastBytes) {
        return new Ring(MemorySegment.ofArray(new byte[sizeFor(leastBytes)]), null);
    }

    /** Returns the smallest power of two that holds so many bytes. */
    static int sizeFor(long bytes) {
        return bytes <= 1 ? 1 : Integer.highestOneBit((int) Math.min(bytes, MOST_BYTES) - 1) << 1;
    }

    /** Returns a size as it travels. */
    static byte log2(long size) {
        return (byte) Long.numberOfTrailingZeros(size);
    }

    static boolean isSize(int log2) {
        return log2 >= log2(LEAST_BYTES) && log2 <= log2(MOST_BYTES);
    }

    /** Returns a size that a peer has named, or refuses it. */
    static int ofLog2(int log2) {
        if (!isSize(log2)) {
            throw new VerbsException(Errno.EINVAL, "the peer names a buffer of 2 to the power of " + log2 + " bytes");
        }
        return 1 << log2;
    }

    static int offsetOf(long position, long size) {
        return (int) (position & (size - 1));
    }

    /** Returns how many of {@code wanted} bytes from a position lie before the end of a ring of this size. */
    static int unbroken(long position, long wanted, long size) {
        return (int) Math.min(wanted, size - offsetOf(position, size));
    }

    void put(long position, ByteBuffer source, int length) {
        int first = unbroken(position, length, size);
        bytes.put(offsetOf(position, size), source, source.position(), first);
        if (first < length) {
            bytes.put(0, source, source.position() + first, length - first);
        }
        MappedFiles.confirm(source);
        source.position(source.position() + length);
    }

    void get(long position, ByteBuffer target, int length) {
        int first = unbroken(position, length, size);
        target.put(target.position(), bytes, offsetOf(position, size), first);
        if (first < length) {
            target.put(target.position() + first, bytes, 0, length - first);
        }
        MappedFiles.confirm(target);
        target.position(target.position() + length);
    }

    /** Copies the stream from {@code start} to {@code end} into another ring, and returns that. */
    Ring copyTo(Ring other, long start, long end) {
        for (long position = start; position < end; ) {
            int length = unbroken(position, end - position, size);
            other.put(position, bytes.slice(offsetOf(position, size), length), length);
            position += length;
        }
        return other;
    }

    /** No region may be registered on it any more. */
    void free() {
        if (arena != null) {
            arena.close();
        }
    }
}
