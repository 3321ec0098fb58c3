package io.hotverbs.core;

import static io.hotverbs.verbs.Errno.EINTR;
import static io.hotverbs.verbs.Errno.EIO;
import static io.hotverbs.verbs.Errno.ENODEV;

import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.Threads;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that runs tasks one after the other. */
final class TaskThread implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TaskThread.class);
    private static final long SECONDS_TO_FINISH = 2;

    private final ScheduledThreadPoolExecutor executor;

    TaskThread(String name) {
        executor = new ScheduledThreadPoolExecutor(1, Threads.named(name));
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    void later(Runnable task) {
        after(Duration.ZERO, task);
    }

    void after(Duration delay, Runnable task) {
        try {
            var _ = executor.schedule(() -> logFailure(task), delay.toNanos(), TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException closing) {
            LOG.debug("The core has stopped, and so has no more use for this task", closing);
        }
    }

    private static void logFailure(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException failure) {
            LOG.error("A background task failed", failure);
        }
    }

    /** Runs a task and waits for it. After an interrupt the task still runs to its end. */
    <T> T call(Callable<T> task) {
        try {
            return executor.submit(task).get();
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof VerbsException refusal
                    ? refusal
                    : new VerbsException(EIO, failure.toString(), failure);
        } catch (RejectedExecutionException | CancellationException stopped) {
            throw new VerbsException(ENODEV, "verbs-core has been stopped", stopped);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new VerbsException(EINTR, "interrupted while waiting for a swap, which goes on", interrupt);
        }
    }

    /** Waits a little for the running task, whose classes may not load once the bundle has stopped. */
    @Override
    public void close() {
        executor.shutdown();
        try {
            var _ = executor.awaitTermination(SECONDS_TO_FINISH, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
