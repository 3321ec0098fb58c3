package io.hotverbs.conformance.rig;

import static io.hotverbs.conformance.rig.Expect.expect;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits that end in a result or a {@link Violation}. An interrupt ends them too, and stays set. */
public final class Waits {
    /** Long enough for a loaded machine. Only a failing check waits this long. */
    public static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final long BETWEEN_LOOKS_NS = 100_000;

    /** A call that blocks. */
    public interface Blocking<T> {
        Optional<T> upTo(Duration timeout) throws InterruptedException;
    }

    private Waits() {}

    public static void await(String what, BooleanSupplier happened) {
        long startNs = System.nanoTime();
        while (!happened.getAsBoolean()) {
            expect(!Thread.currentThread().isInterrupted(), "interrupted");
            expect(System.nanoTime() - startNs < PATIENCE.toNanos(), "waited in vain for " + what);
            LockSupport.parkNanos(BETWEEN_LOOKS_NS);
        }
    }

    public static <T> T blockFor(String what, Blocking<T> call) {
        try {
            return call.upTo(PATIENCE).orElseThrow(() -> new Violation("waited in vain for " + what));
        } catch (InterruptedException _) {
            throw interrupted();
        }
    }

    /** Runs each task on a thread of its own, and returns their results in order. */
    public static <T> List<T> inParallel(List<Callable<T>> tasks) {
        try (ExecutorService threads = Executors.newFixedThreadPool(tasks.size())) {
            List<T> results = new ArrayList<>();
            for (Future<T> task : threads.invokeAll(tasks)) {
                results.add(task.get());
            }
            return results;
        } catch (ExecutionException thrown) {
            throw new Violation(
                    "on another thread",
                    thrown.getCause() instanceof RuntimeException failure
                            ? failure
                            : new IllegalStateException(thrown));
        } catch (InterruptedException _) {
            throw interrupted();
        }
    }

    private static Violation interrupted() {
        Thread.currentThread().interrupt();
        return new Violation("interrupted");
    }
}
