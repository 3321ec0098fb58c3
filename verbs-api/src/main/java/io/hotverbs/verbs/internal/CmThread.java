package io.hotverbs.verbs.internal;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The thread on which a connection manager's events and timers run. It exists only while it has work. */
public final class CmThread extends ScheduledThreadPoolExecutor {
    private final Consumer<RuntimeException> onFailure;

    /** {@code onFailure} gets what a task throws. Tasks that come after a shutdown are dropped. */
    public CmThread(String name, Consumer<RuntimeException> onFailure) {
        super(1, Threads.named(name), new DiscardPolicy());
        this.onFailure = onFailure;
        setKeepAliveTime(1, TimeUnit.SECONDS);
        allowCoreThreadTimeOut(true);
        setRemoveOnCancelPolicy(true);
        setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    public void later(Runnable task) {
        var _ = after(Duration.ZERO, task);
    }

    Future<?> after(Duration delay, Runnable task) {
        return schedule(
                () -> {
                    try {
                        task.run();
                    } catch (RuntimeException failure) {
                        onFailure.accept(failure);
                    }
                },
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
    }
}
