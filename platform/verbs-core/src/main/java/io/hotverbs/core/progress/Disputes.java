package io.hotverbs.core.progress;

import java.util.HashSet;
import java.util.Set;

/** The threads that seem to hang while they hold a {@link Gate}, and what has been done to them. Its monitor guards all of that. */
final class Disputes {
    private final Set<Thread> interrupted = new HashSet<>();
    private final Set<Thread> evicted = new HashSet<>();

    /** Whether the holder must ask here before it goes on. */
    volatile boolean areOpen;

    /** Runs {@code measure} while no holder can leave the gate. */
    synchronized void open(Runnable measure) {
        areOpen = true;
        try {
            measure.run();
        } finally {
            closeIfSettled();
        }
    }

    synchronized void interrupt(Thread holder) {
        if (!holder.isInterrupted()) {
            interrupted.add(holder);
            holder.interrupt();
        }
    }

    /** From now on the caller holds the gate in its place. */
    synchronized void evict(Thread holder) {
        evicted.add(holder);
    }

    synchronized boolean isEvicted(Thread thread) {
        return evicted.contains(thread);
    }

    /** Takes back this thread's interrupt, and returns whether the gate is still its to open. */
    synchronized boolean settle() {
        if (interrupted.remove(Thread.currentThread())) {
            var _ = Thread.interrupted();
        }
        boolean holds = !evicted.remove(Thread.currentThread());
        closeIfSettled();
        return holds;
    }

    private void closeIfSettled() {
        areOpen = !interrupted.isEmpty() || !evicted.isEmpty();
    }
}
