package io.hotverbs.verbs;

import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ProviderType;

/** Memory that the device may use ({@code ibv_mr}). */
@ProviderType
public interface MemoryRegion extends AutoCloseable {
    /** Returns the bytes. Leave alone those that a posted request names until it has completed. */
    MemorySegment memory();

    /** Returns the size in bytes. */
    long length();

    /** Returns the address by which requests name the first byte. */
    long address();

    /** Returns the key that local requests carry ({@code lkey}). */
    int localKey();

    /** Returns what a peer needs to reach this region. */
    RemoteRegion remote();

    /**
     * Changes the region's domain, memory and rights in one step ({@code ibv_rereg_mr}). A modelled card keeps its keys; a real one may give it others. With the
     * same memory it keeps its address too.
     *
     * @throws VerbsException as {@link ProtectionDomain#register(MemorySegment, Access...)} does; {@code EINVAL} for a
     *     domain of another context; {@code EBUSY} while a window is bound to it
     */
    void reregister(ProtectionDomain domain, MemorySegment memory, Access... access);

    /**
     * Revokes the keys. Once this returns the device does not touch the memory, and requests that name it fail.
     *
     * @throws VerbsException {@code EBUSY} while a window is bound to it
     */
    @Override
    void close();
}
