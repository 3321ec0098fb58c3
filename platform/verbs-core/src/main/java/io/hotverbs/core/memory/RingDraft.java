package io.hotverbs.core.memory;

import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link RingStore} as a successor sees it. The rings that it adds join the store only if it takes over. */
public final class RingDraft implements Rings {
    private final RingStore store;
    private final boolean startsEmpty;
    private @Nullable RingStore added;
    private boolean isKept;

    /** If it {@code startsEmpty}, its rings take the place of all that the store has. */
    public RingDraft(RingStore store, boolean startsEmpty) {
        this.store = store;
        this.startsEmpty = startsEmpty;
    }

    public synchronized void keep() {
        if (startsEmpty) {
            store.dropRings();
        }
        if (added != null) {
            store.takeRingsOf(added);
            added = null;
        }
        isKept = true;
    }

    private synchronized RingStore holderOf(String name) {
        if (isKept || (!startsEmpty && store.has(name))) {
            return store;
        }
        if (added == null) {
            added = new RingStore();
        }
        return added;
    }

    @Override
    public long[] words(String name, int count) {
        return holderOf(name).words(name, count);
    }

    @Override
    public long[] replaceWords(String name, int count) {
        return holderOf(name).replaceWords(name, count);
    }

    @Override
    public MemorySegment memory(String name, long bytes) {
        return holderOf(name).memory(name, bytes);
    }

    @Override
    public long[] counters() {
        return store.counters();
    }

    @Override
    public Resource resource(String name, Supplier<Resource> maker) {
        return store.resource(name, maker);
    }

    @Override
    public void release(String name) {
        store.release(name);
    }
}
