package io.hotverbs.core.handover;

import io.hotverbs.core.handle.DeviceParts;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The part of a swap in which the gates are closed. The thread that calls the drivers closes the gates itself, so
 * the pause includes no switch between threads. If a driver hangs, the thread that waits for the deadline opens them.
 */
final class Cut {
    private enum Phase {
        WAITING,
        HOLDING,
        OVER
    }

    private final DeviceParts device;
    private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.WAITING);

    private volatile boolean hasTakenOver;

    Cut(DeviceParts device) {
        this.device = device;
    }

    /** Runs {@code restore}, and unless that fails or is abandoned, {@code takeOver}. Returns the pause. */
    long run(Runnable restore, Runnable takeOver) {
        device.shards.lockAtOnce();
        long closedNs = System.nanoTime();
        device.card.link().setPaused(true);
        if (!phase.compareAndSet(Phase.WAITING, Phase.HOLDING)) {
            reopen();
            throw abandoned();
        }
        try {
            restore.run();
        } catch (Throwable failure) {
            var _ = abandon();
            throw failure;
        }
        if (!phase.compareAndSet(Phase.HOLDING, Phase.OVER)) {
            throw abandoned();
        }
        hasTakenOver = true;
        try {
            takeOver.run();
        } finally {
            reopen();
        }
        return System.nanoTime() - closedNs;
    }

    boolean hasTakenOver() {
        return hasTakenOver;
    }

    /** Leaves the device as it was, or returns false if it is too late for that. */
    boolean abandon() {
        Phase was = phase.getAndSet(Phase.OVER);
        if (was == Phase.HOLDING) {
            reopen();
        }
        return was != Phase.OVER;
    }

    private void reopen() {
        device.card.link().setPaused(device.slot.isParked());
        device.shards.unlock();
    }

    private static VerbsException abandoned() {
        return new VerbsException(Errno.ETIMEDOUT, "the swap has been given up");
    }
}
