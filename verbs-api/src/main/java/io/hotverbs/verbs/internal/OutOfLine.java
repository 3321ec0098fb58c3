package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Driver;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.function.BiConsumer;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;

/**
 * Makes a call that the JIT compiler cannot inline, for a few nanoseconds. Every way to poll or wait leads to the same large trees of
 * calls. Without a cut above them they are compiled anew for each of a dozen callers, and a fresh process is slow for seconds.
 */
@SuppressWarnings({"FieldCanBeFinal", "NonFinalStaticField"}) // the compiler sees through a handle that is a constant
public final class OutOfLine {

    private static MethodHandle apply = find(ToIntFunction.class, "applyAsInt", int.class, Object.class);
    private static MethodHandle applyToTwo =
            find(ToIntBiFunction.class, "applyAsInt", int.class, Object.class, Object.class);
    private static MethodHandle onPacket =
            find(PacketSink.class, "accept", void.class, Gid.class, MemorySegment.class, long.class, int.class);
    private static MethodHandle acceptTwo = find(BiConsumer.class, "accept", void.class, Object.class, Object.class);
    private static MethodHandle progress = find(Driver.class, "progress", int.class);
    private static MethodHandle tick = find(Driver.class, "tick", long.class, long.class);
    private static MethodHandle io = find(Io.class, "call", long.class);

    public interface Io {
        long call() throws IOException;
    }

    public interface PacketSink {
        void accept(Gid source, MemorySegment buffer, long offset, int length);
    }

    private OutOfLine() {}

    private static MethodHandle find(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findVirtual(owner, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(name, impossible);
        }
    }

    public static <T> int call(ToIntFunction<T> method, T target) {
        try {
            return (int) apply.invokeExact(method, (Object) target);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    public static <T, A> int call(ToIntBiFunction<T, A> method, T target, A argument) {
        try {
            return (int) applyToTwo.invokeExact(method, (Object) target, (Object) argument);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    public static void run(Runnable task) {
        var _ = call(
                each -> {
                    each.run();
                    return 0;
                },
                task);
    }

    public static <T, A> void run(BiConsumer<T, A> method, T target, A argument) {
        try {
            acceptTwo.invokeExact(method, (Object) target, (Object) argument);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** Unlike a call through a lambda, this leaves no compiled code that assumes the driver's class, and that a swap would void. */
    public static int progress(Driver driver) {
        try {
            return (int) progress.invokeExact(driver);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** As {@link #progress}. */
    public static long tick(Driver driver, long nowNs) {
        try {
            return (long) tick.invokeExact(driver, nowNs);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    public static long io(Io call) throws IOException {
        try {
            return (long) io.invokeExact(call);
        } catch (IOException failure) {
            throw failure;
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    public static void onPacket(PacketSink sink, Gid source, MemorySegment buffer, long offset, int length) {
        try {
            onPacket.invokeExact(sink, source, buffer, offset, length);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    private static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new UndeclaredThrowableException(failure);
    }
}
