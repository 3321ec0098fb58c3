package io.hotverbs.fabric.link;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.channels.FileChannel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Maps a lane's file, and lets go of the file without waiting for a garbage collection. */
@SuppressWarnings("restricted")
final class LaneMapping {
    private static final Logger LOG = LoggerFactory.getLogger(LaneMapping.class);
    private static final int READ_AND_WRITE = 0x1 | 0x2;
    private static final int PRIVATE_FIXED_ANONYMOUS = 0x2 | 0x10 | 0x20;
    private static final MethodHandle MMAP = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("mmap"),
                    FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));

    private LaneMapping() {}

    /** Recast as plain native memory, so that the data path sees one class of segment and is compiled for that. */
    static Lane map(FileChannel file) throws IOException {
        Arena arena = Arena.ofAuto();
        MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, Lane.SHARED_BYTES, arena);
        MemorySegment plain = MemorySegment.ofAddress(mapped.address()).reinterpret(Lane.SHARED_BYTES, arena, null);
        return new Lane(plain, () -> coverWithZeros(plain));
    }

    /** Unmapping would crash a thread that still holds a route. Private pages at the same address harm nobody. */
    private static void coverWithZeros(MemorySegment memory) {
        long address;
        try {
            address =
                    (long) MMAP.invokeExact(memory, memory.byteSize(), READ_AND_WRITE, PRIVATE_FIXED_ANONYMOUS, -1, 0L);
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws nothing", failure);
        }
        if (address != memory.address()) {
            LOG.warn("Cannot give a lane's shared memory back before the next garbage collection");
        }
    }
}
