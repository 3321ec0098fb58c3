package io.hotverbs.traffic.perf;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.BitSet;

/**
 * Keeps the calling thread on one core until it is closed. The two ends of a measurement both spin, and the scheduler
 * can leave them taking turns on the same core for seconds. Off Linux this does nothing.
 */
public final class CorePin implements AutoCloseable {
    private static final int MASK_WORDS = 16;
    private static final int CALLING_THREAD = 0;

    private final BitSet allowed;

    /** Pins to the first of the cores that the thread may use, or to the last. */
    public CorePin(boolean first) {
        allowed = allowedCores();
        if (!allowed.isEmpty()) {
            var one = new BitSet();
            one.set(coreAmong(allowed, first));
            restrictTo(one);
        }
    }

    /** Returns the core that a pin would choose for the calling thread. */
    public static int core(boolean first) {
        return coreAmong(allowedCores(), first);
    }

    private static int coreAmong(BitSet cores, boolean first) {
        return first ? cores.nextSetBit(0) : cores.length() - 1;
    }

    private static BitSet allowedCores() {
        long[] mask = new long[MASK_WORDS];
        call("sched_getaffinity", mask);
        return BitSet.valueOf(mask);
    }

    @Override
    public void close() {
        if (!allowed.isEmpty()) {
            restrictTo(allowed);
        }
    }

    private static void restrictTo(BitSet cores) {
        call("sched_setaffinity", cores.toLongArray());
    }

    private static void call(String function, long[] mask) {
        Linker.nativeLinker().defaultLookup().find(function).ifPresent(address -> call(address, mask));
    }

    /** A refusal is ignored: the measurement then runs unpinned. */
    @SuppressWarnings("restricted")
    private static void call(MemorySegment function, long[] mask) {
        var signature = FunctionDescriptor.ofVoid(JAVA_INT, JAVA_LONG, ValueLayout.ADDRESS);
        MethodHandle handle = Linker.nativeLinker().downcallHandle(function, signature, Linker.Option.critical(true));
        try {
            handle.invokeExact(CALLING_THREAD, (long) mask.length * Long.BYTES, MemorySegment.ofArray(mask));
        } catch (Throwable impossible) {
            throw new AssertionError("a downcall throws nothing", impossible);
        }
    }
}
