package io.hotverbs.core.handover;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.Threads;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs code that a provider could hang in, on a thread that can be left behind. */
public record Deadline(Duration patience) {
    /** Runs it on the caller's thread, for as long as it takes. */
    public static final Deadline NONE = new Deadline(Duration.ZERO);

    /** Time is counted in slices, so that a pause of the whole JVM uses up only one. */
    private static final int SLICES = 20;

    private static final long LONGEST_SLICE_NS = 50_000_000;

    public <T> T run(Supplier<T> work) {
        return run(work, () -> true, () -> false);
    }

    /** Gives the work up early if it {@code isInTheWay}. */
    <T> T runUnless(BooleanSupplier isInTheWay, Supplier<T> work) {
        return run(work, () -> true, isInTheWay);
    }

    /** When the time is up, {@code abandon} undoes what it must, or returns false if the work can no longer fail. */
    <T> T run(Supplier<T> work, BooleanSupplier abandon) {
        return run(work, abandon, () -> false);
    }

    private <T> T run(Supplier<T> work, BooleanSupplier abandon, BooleanSupplier isInTheWay) {
        long sliceNs = Math.clamp(patience.toNanos() / SLICES, 1, LONGEST_SLICE_NS);
        if (patience.isZero()) {
            return work.get();
        }
        var task = new FutureTask<>(work::get);
        Thread worker = Threads.named("hotverbs-swap-step").newThread(task);
        worker.start();
        boolean interrupted = false;
        try {
            for (long slice = 1; ; slice++) {
                try {
                    return task.get(sliceNs, TimeUnit.NANOSECONDS);
                } catch (InterruptedException _) {
                    interrupted = true;
                } catch (TimeoutException _) {
                    if (isInTheWay.getAsBoolean()) {
                        worker.interrupt();
                        throw new VerbsException(
                                Errno.EBUSY, "it was given up, because the present provider has failed");
                    }
                    if (slice >= patience.toNanos() / sliceNs && abandon.getAsBoolean()) {
                        throw leaveBehind(worker);
                    }
                }
            }
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error error) {
                throw error;
            }
            // A provider can throw a checked exception without declaring it.
            throw failure.getCause() instanceof RuntimeException unchecked
                    ? unchecked
                    : new VerbsException(Errno.EIO, String.valueOf(failure.getCause()), failure);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private VerbsException leaveBehind(Thread worker) {
        String place = Stream.of(worker.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .findFirst()
                .map(frame -> ", in " + frame.getClassName() + "." + frame.getMethodName())
                .orElse("");
        worker.interrupt();
        return new VerbsException(Errno.ETIMEDOUT, "it hung for " + patience.toMillis() + " ms" + place);
    }
}
