package io.hotverbs.verbs.internal;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The line of a link whose every arrival runs an interrupt in this process. */
public final class ParkingLine implements InterruptLine {
    private volatile @Nullable Thread sleeper;
    private volatile boolean raised;

    @Override
    public void sleep(int queues, long timeoutNs) {
        sleeper = Thread.currentThread();
        if (!raised) {
            LockSupport.parkNanos(timeoutNs);
        }
        sleeper = null;
        raised = false;
    }

    @Override
    public void raise() {
        raised = true;
        LockSupport.unpark(sleeper);
    }
}
