package io.hotverbs.traffic.rig;

import io.hotverbs.traffic.WorkloadException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** A thread whose result or failure goes to whoever started it. Closing it stops it. */
public final class Worker<T> implements AutoCloseable {
    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private final Thread thread;

    public Worker(String name, Supplier<T> work) {
        thread = Thread.ofPlatform().name("hotverbs-" + name).daemon().start(() -> {
            try {
                outcome.complete(work.get());
            } catch (RuntimeException | Error failure) {
                outcome.completeExceptionally(failure);
            }
        });
    }

    /** Returns whether the work is over, or throws what it threw. */
    public boolean isDone() {
        if (outcome.isCompletedExceptionally()) {
            Throwable failure = outcome.exceptionNow();
            throw failure instanceof RuntimeException unchecked
                    ? unchecked
                    : new WorkloadException(failure.toString(), failure);
        }
        return outcome.state() == Future.State.SUCCESS;
    }

    public T result() {
        while (!isDone()) {
            Waits.on(() -> thread.join(Duration.ofSeconds(1)));
        }
        return outcome.resultNow();
    }

    @Override
    public void close() {
        thread.interrupt();
        awaitEnd();
    }

    /** This cannot be interrupted, so the thread is never left running on what its owner closes next. */
    public void awaitEnd() {
        var _ = outcome.handle((_, _) -> true).join();
    }
}
