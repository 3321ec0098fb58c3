package io.hotverbs.core.device;

import static io.hotverbs.verbs.Errno.ENOMEM;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Rings;
import java.util.HashMap;
import java.util.Map;

final class RingStore implements Rings {
    final Counts counts = new Counts();

    private final Map<String, long[]> rings = new HashMap<>();

    @Override
    public long[] words(String name, int count) {
        long[] ring = rings.computeIfAbsent(name, _ -> allocate(count));
        if (ring.length != count) {
            throw new VerbsException(EOPNOTSUPP, "the ring '" + name + "' has " + ring.length + " words, not " + count);
        }
        return ring;
    }

    @Override
    public long[] replaceWords(String name, int count) {
        long[] ring = allocate(count);
        rings.put(name, ring);
        return ring;
    }

    @Override
    public long[] counters() {
        return counts.values;
    }

    private static long[] allocate(int count) {
        try {
            return new long[count];
        } catch (OutOfMemoryError tooMuch) {
            throw new VerbsException(
                    ENOMEM, "the heap has no room for a ring of " + (long) count * Long.BYTES + " bytes", tooMuch);
        }
    }

    void clear() {
        rings.clear();
    }
}
