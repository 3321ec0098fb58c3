package io.hotverbs.core.memory;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The checks on memory that is to be registered. */
public final class Registration {
    /** Never started. It only serves to ask a segment whether it is confined to one thread. */
    private static final Thread ANY_OTHER_THREAD =
            Thread.ofVirtual().inheritInheritableThreadLocals(false).unstarted(() -> {});

    static {
        ANY_OTHER_THREAD.setContextClassLoader(null);
    }

    /** The JDK does not say whether a segment can be closed, but has a class of scope for each kind of arena. */
    private static final Set<Class<?>> LASTING_SCOPES = Stream.of(
                    Arena.global().scope(),
                    Arena.ofAuto().scope(),
                    MemorySegment.ofBuffer(ByteBuffer.allocateDirect(0)).scope())
            .map(Object::getClass)
            .collect(Collectors.toUnmodifiableSet());

    private Registration() {}

    /** Refuses memory that its owner could free while a real card goes on using it. */
    public static void requireLasting(String device, Limits limits, MemorySegment memory) {
        if (limits.supports(Capability.PINNED_MEMORY)
                && !LASTING_SCOPES.contains(memory.scope().getClass())) {
            throw new VerbsException(
                    EINVAL,
                    "this memory could be freed while " + device
                            + " still uses it; have the domain allocate it, or use a direct buffer or an automatic arena");
        }
    }

    public static int rights(Access... access) {
        int rights = Access.mask(List.of(access));
        if ((rights & (REMOTE_WRITE.bit() | REMOTE_ATOMIC.bit())) != 0 && (rights & LOCAL_WRITE.bit()) == 0) {
            throw new VerbsException(EINVAL, "REMOTE_WRITE and REMOTE_ATOMIC need LOCAL_WRITE as well");
        }
        return rights;
    }

    /** As in Linux, the address after the last byte must be below 2<sup>64</sup>. */
    public static void requireNoWrap(long address, MemorySegment memory) {
        if (Long.compareUnsigned(address + memory.byteSize(), address) < 0) {
            throw new VerbsException(
                    EINVAL,
                    "a region of " + memory.byteSize() + " bytes at 0x" + Long.toHexString(address)
                            + " would wrap past the last address");
        }
    }

    /** Returns the bits of the rights, or refuses with the reason. */
    public static int check(MemorySegment memory, Access... access) {
        int rights = rights(access);
        Limits.requireRange("a region's length", memory.byteSize(), 1, Long.MAX_VALUE);
        if (!memory.isNative()) {
            throw new VerbsException(
                    EINVAL, "heap memory cannot be registered, since it moves; use a direct buffer or a shared arena");
        }
        requireNoWrap(memory.address(), memory);
        if (!memory.isAccessibleBy(ANY_OTHER_THREAD)) {
            throw new VerbsException(
                    EINVAL,
                    "confined memory cannot be registered, since the device uses it from other threads; use a shared arena");
        }
        if (!memory.scope().isAlive()) {
            throw new VerbsException(EINVAL, "the memory has been freed: its arena is closed");
        }
        if (memory.isReadOnly() && (rights & LOCAL_WRITE.bit()) != 0) {
            throw new VerbsException(EINVAL, "read-only memory cannot be registered with LOCAL_WRITE");
        }
        return rights;
    }
}
