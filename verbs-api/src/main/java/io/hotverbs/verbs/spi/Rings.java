package io.hotverbs.verbs.spi;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ProviderType;

/** The ring memory of one object. It stays in place when the provider changes, as a card's rings would. */
@ProviderType
public interface Rings {
    /**
     * Returns the ring of this name: zeroed if it is new, and as it was left if a predecessor made it. It is an array
     * because nothing else that Java can index is as fast.
     *
     * @throws VerbsException {@code ENOMEM} without enough memory; {@code EOPNOTSUPP} if it exists in another size
     */
    long[] words(String name, int count);

    /** Returns a new, zeroed ring that takes the place of the one with this name, for a resize. */
    long[] replaceWords(String name, int count);

    /**
     * Returns the off-heap ring of this name, aligned to 4096 bytes, for a layout that an adapter prescribes. In all else it is like
     * {@link #words}.
     */
    MemorySegment memory(String name, long bytes);

    /** Returns a queue pair's counts, by {@link Counter#index}, for the driver to add to. */
    long[] counters();

    /** Returns the resource of this name, which {@code maker} makes unless a predecessor has. Resources are closed with the object, the newest first. */
    Resource resource(String name, Supplier<Resource> maker);

    /** Closes the resource of this name, if there is one. */
    void release(String name);
}
