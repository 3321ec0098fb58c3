package io.hotverbs.verbs.internal;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Keeps the fault of a mapped file that has been truncated with the access that met it. The JVM skips such an access, and throws an {@link
 * InternalError} at some later point of the thread, which may be in a provider. It always does so when a native method returns.
 */
public final class MappedFiles {
    private MappedFiles() {}

    /** Throws the {@link InternalError} of the accesses to this memory now, if there is one. */
    public static void confirm(MemorySegment memory) {
        if (memory.isMapped()) {
            var _ = Thread.holdsLock(memory);
        }
    }

    public static void confirm(ByteBuffer buffer) {
        if (buffer.isDirect()) {
            confirm(MemorySegment.ofBuffer(buffer));
        }
    }
}
