package org.example.tiny;

import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.QueuePairSetup;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;

/** Copies between packets and registered memory. The keys are checked for every packet, since one can be closed at any time. */
record Memory(Host host, QueuePairSetup pair) {
    /** Fills {@code payload} from {@code offset} in the ranges. Returns false if a range does not allow it. */
    boolean gather(List<Range> ranges, int access, int offset, ByteBuffer payload) {
        return copy(ranges, access, offset, payload, (memory, packet) -> packet.copyFrom(memory));
    }

    boolean scatter(List<Range> ranges, int access, int offset, ByteBuffer payload) {
        return copy(ranges, access, offset, payload, MemorySegment::copyFrom);
    }

    private boolean copy(
            List<Range> ranges,
            int access,
            int offset,
            ByteBuffer payload,
            BiConsumer<MemorySegment, MemorySegment> copier) {
        MemorySegment packet = MemorySegment.ofBuffer(payload);
        long start = 0;
        for (Range range : ranges) {
            if (range.length() == 0) {
                continue;
            }
            Mapping mapping =
                    host.translate(range.key(), pair.domain(), pair.number(), range.address(), range.length(), access);
            if (mapping == null) {
                return false;
            }
            long from = Math.max(start, offset);
            long bytes = Math.min(start + range.length(), offset + packet.byteSize()) - from;
            try {
                if (bytes > 0) {
                    long at = range.address() - mapping.base() + from - start;
                    copier.accept(mapping.memory().asSlice(at, bytes), packet.asSlice(from - offset, bytes));
                }
            } catch (IllegalStateException _) {
                // Its owner has freed the memory.
                return false;
            }
            start += range.length();
        }
        return true;
    }
}
