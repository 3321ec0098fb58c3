package io.hotverbs.core.memory;

import static io.hotverbs.verbs.Errno.ENOMEM;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rings of one queue, or of the card, which pass from each driver to the next. It is synchronized because a driver
 * that hung in a swap, and was abandoned, may still ask for a ring at any time.
 */
public final class RingStore implements Rings {
    private static final Logger LOG = LoggerFactory.getLogger(RingStore.class);
    private static final long PAGE_BYTES = 4096;

    /** Zeroing a ring of this size takes a few microseconds, which traffic can wait for. */
    private static final long SMALL_BYTES = 64 * 1024;

    public final Counts counts = new Counts();

    private final Map<String, long[]> rings = new HashMap<>();
    private final Map<String, MemorySegment> offHeapRings = new HashMap<>();
    private final LinkedHashMap<String, Resource> resources = new LinkedHashMap<>();
    private boolean isOnRealCard;
    private boolean isDestroyed;
    private boolean defers;
    private @Nullable Runnable deferred;

    /** The rings that have been allocated for {@link #replaceWords} while deferring. */
    private Map<String, long[]> replacements = Map.of();

    /** From now on, what is slow to make is refused with {@code ENOMEM}, and can be made through {@link #takeDeferred}. */
    public synchronized void startDeferring() {
        defers = true;
        replacements = new HashMap<>();
    }

    public synchronized void stopDeferring() {
        defers = false;
        deferred = null;
        replacements = Map.of();
    }

    /** Returns what makes the ring or resource that was refused last, so that asking for it again succeeds. */
    public synchronized Optional<Runnable> takeDeferred() {
        Optional<Runnable> work = Optional.ofNullable(deferred);
        deferred = null;
        return work;
    }

    /** Runs {@code work} now, or leaves it for {@link #takeDeferred} and throws. */
    private void make(boolean later, Runnable work) {
        if (later) {
            deferred = () -> {
                synchronized (this) {
                    work.run();
                }
            };
            throw new VerbsException(ENOMEM, "it is being allocated while the traffic goes on");
        }
        work.run();
    }

    private boolean isDeferred(long bytes) {
        return defers && bytes > SMALL_BYTES;
    }

    @Override
    public synchronized long[] words(String name, int count) {
        if (!rings.containsKey(name)) {
            make(isDeferred((long) count * Long.BYTES), () -> rings.put(name, allocate(count)));
        }
        long[] ring = requireNonNull(rings.get(name));
        if (ring.length != count) {
            throw new VerbsException(EOPNOTSUPP, "the ring '" + name + "' has " + ring.length + " words, not " + count);
        }
        return ring;
    }

    @Override
    public synchronized long[] replaceWords(String name, int count) {
        long[] ready = replacements.get(name);
        if (ready == null && isDeferred((long) count * Long.BYTES)) {
            make(true, () -> replacements.put(name, allocate(count)));
        }
        long[] ring = ready != null && ready.length == count ? ready : allocate(count);
        rings.put(name, ring);
        return ring;
    }

    @Override
    public synchronized MemorySegment memory(String name, long bytes) {
        if (!offHeapRings.containsKey(name)) {
            make(isDeferred(bytes), () -> offHeapRings.put(name, allocatePages(bytes)));
        }
        MemorySegment ring = requireNonNull(offHeapRings.get(name));
        if (ring.byteSize() != bytes) {
            throw new VerbsException(
                    EOPNOTSUPP, "the ring '" + name + "' has " + ring.byteSize() + " bytes, not " + bytes);
        }
        return ring;
    }

    @Override
    public long[] counters() {
        return counts.values;
    }

    @Override
    public synchronized Resource resource(String name, Supplier<Resource> maker) {
        // An abandoned driver would otherwise create it again, from the addresses of objects that are gone.
        if (isDestroyed) {
            throw new VerbsException(Errno.ENOENT, "the " + name + " has been destroyed");
        }
        isOnRealCard = true;
        if (!resources.containsKey(name)) {
            make(defers, () -> resources.put(name, maker.get()));
        }
        return requireNonNull(resources.get(name));
    }

    @Override
    public synchronized void release(String name) {
        Resource resource = resources.get(name);
        if (resource != null) {
            resource.close();
            resources.remove(name);
        }
    }

    synchronized boolean has(String name) {
        return rings.containsKey(name) || offHeapRings.containsKey(name);
    }

    /** Adds the rings of another store, in the place of any with the same names. */
    synchronized void takeRingsOf(RingStore other) {
        synchronized (other) {
            rings.putAll(other.rings);
            offHeapRings.putAll(other.offHeapRings);
        }
    }

    synchronized void dropRings() {
        rings.clear();
        offHeapRings.clear();
    }

    public synchronized boolean isOnRealCard() {
        return isOnRealCard;
    }

    /** Stops at the first that the card refuses to destroy. */
    public synchronized void releaseAll() {
        while (!resources.isEmpty()) {
            release(resources.lastEntry().getKey());
        }
    }

    private static long[] allocate(int count) {
        try {
            return new long[count];
        } catch (OutOfMemoryError tooMuch) {
            throw new VerbsException(
                    ENOMEM, "the heap has no room for a ring of " + (long) count * Long.BYTES + " bytes", tooMuch);
        }
    }

    private static MemorySegment allocatePages(long bytes) {
        try {
            return Arena.ofAuto().allocate(bytes, PAGE_BYTES);
        } catch (OutOfMemoryError tooMuch) {
            throw new VerbsException(
                    ENOMEM, "there is no room outside the heap for a ring of " + bytes + " bytes", tooMuch);
        }
    }

    public synchronized void clear() {
        isDestroyed = isOnRealCard;
        while (!resources.isEmpty()) {
            try {
                resources.pollLastEntry().getValue().close();
            } catch (VerbsException refusal) {
                LOG.warn("A card keeps something that is no longer used: {}", refusal.getMessage());
            }
        }
        dropRings();
    }
}
