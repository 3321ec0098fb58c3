package io.hotverbs.traffic.rig;

import io.hotverbs.traffic.WorkloadException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Waiting in a workload, where an interrupt is a failure like any other. */
public final class Waits {
    /** Something that blocks and can be interrupted. */
    public interface Blocking<T extends @Nullable Object> {
        T call() throws InterruptedException;
    }

    private Waits() {}

    public static <T extends @Nullable Object> T on(Blocking<T> blocking) {
        try {
            return blocking.call();
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new WorkloadException("interrupted", interrupt);
        }
    }

    public static void nap(Duration duration) {
        LockSupport.parkNanos(duration.toNanos());
        checkInterrupt();
    }

    public static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new WorkloadException("interrupted");
        }
    }
}
