package io.hotverbs.hardware.ffi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * A C function of up to six integers or pointers. The 64-bit ABIs of Linux pass each in a register of its own, and a
 * function ignores those that it does not take, so two downcalls serve for all.
 */
@SuppressWarnings("restricted")
public record CFunction(String name, MemorySegment entry) {
    private static final int MOST_ARGUMENTS = 6;
    private static final MethodHandle PLAIN =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle WITH_ERRNO = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));
    private static final long ERRNO =
            Linker.Option.captureStateLayout().byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    /** What a call returned, and the errno that it left. */
    public record Outcome(long value, int errno) {
        /** Returns why a function that returns an int failed, or 0. Some return their errno, some its negative, and some -1. */
        public int failure() {
            return (int) value == -1 ? errno : Math.abs((int) value);
        }
    }

    public CFunction(String name, long address) {
        this(name, MemorySegment.ofAddress(address));
    }

    public boolean exists() {
        return entry.address() != 0;
    }

    /** Calls one that exists and returns an int, without allocating. */
    public int fast(long first, long second, long third) {
        try {
            return (int) PLAIN.invokeExact(entry, first, second, third);
        } catch (Throwable failure) {
            throw new AssertionError(name, failure);
        }
    }

    public Outcome call(long... arguments) {
        if (!exists()) {
            throw new VerbsException(Errno.EOPNOTSUPP, "the installed library has no " + name);
        }
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            long value = (long) WITH_ERRNO.invokeExact(entry, state, all[0], all[1], all[2], all[3], all[4], all[5]);
            return new Outcome(value, state.get(JAVA_INT, ERRNO));
        } catch (Throwable failure) {
            throw new AssertionError(name, failure);
        }
    }

    /** Calls one that returns 0 for success, or throws. */
    public void run(long... arguments) {
        Outcome outcome = call(arguments);
        if ((int) outcome.value() != 0) {
            throw failure(outcome.failure());
        }
    }

    /** Calls one that returns a pointer, and throws in place of returning null. */
    public long create(long... arguments) {
        Outcome outcome = call(arguments);
        if (outcome.value() == 0) {
            throw failure(outcome.errno());
        }
        return outcome.value();
    }

    public VerbsException failure(int errno) {
        return new VerbsException(
                Errnos.kindOf(errno), name + " failed with errno " + errno + ", " + Errnos.describe(errno));
    }
}
