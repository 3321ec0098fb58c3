package io.hotverbs.examples.store;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.stream.IntStream;

/** Lends out pieces of one region, since registering memory takes far longer than a READ. It is thread-safe. */
final class BufferPool {
    final MemoryRegion region;

    private final int bufferBytes;
    private final BlockingQueue<Integer> free;

    /** Closing it gives it back. */
    record Buffer(BufferPool pool, int index) implements AutoCloseable {
        long offset() {
            return (long) index * pool.bufferBytes;
        }

        MemorySegment memory() {
            return pool.region.memory().asSlice(offset(), pool.bufferBytes);
        }

        @Override
        public void close() {
            pool.free.add(index);
        }
    }

    BufferPool(ProtectionDomain domain, int buffers, int bufferBytes) {
        this.region = domain.allocate((long) buffers * bufferBytes, Access.LOCAL_WRITE);
        this.bufferBytes = bufferBytes;
        this.free = new ArrayBlockingQueue<>(
                buffers, false, IntStream.range(0, buffers).boxed().toList());
    }

    /** Waits while all are out, which also keeps the queues from overflowing. */
    Buffer borrow() throws InterruptedException {
        return new Buffer(this, free.take());
    }
}
