package io.hotverbs.core.handle;

import io.hotverbs.verbs.VerbsException;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Events that callers wait for. Events are added under a gate, so its lock is never held while taking one. */
final class EventQueue<T> {
    private static final int MIN_PURGE_SIZE = 64;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final ArrayDeque<T> events = new ArrayDeque<>();
    private final Predicate<T> isStale;
    private int purgeSize = MIN_PURGE_SIZE;
    private @Nullable Supplier<VerbsException> end;
    private boolean woken;
    private volatile boolean ready;
    private @Nullable ReadinessPipe pipe;

    /** Stale events are dropped lazily, so that closing an object does not have to search for its own. */
    EventQueue(Predicate<T> isStale) {
        this.isStale = isStale;
    }

    void add(T event) {
        lock.lock();
        try {
            if (events.size() >= purgeSize) {
                events.removeIf(isStale);
                purgeSize = Math.max(MIN_PURGE_SIZE, 2 * events.size());
            }
            events.add(event);
            onChanged();
            changed.signal();
        } finally {
            lock.unlock();
        }
    }

    /** From now on a wait throws instead of blocking, with the first reason that was given. */
    void end(Supplier<VerbsException> reason) {
        lock.lock();
        try {
            if (end == null) {
                end = reason;
            }
            onChanged();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    Optional<T> await(long timeoutNs) throws InterruptedException {
        long leftNs = timeoutNs;
        lock.lockInterruptibly();
        try {
            while (true) {
                T event = events.poll();
                if (event != null) {
                    if (!isStale.test(event)) {
                        return Optional.of(event);
                    }
                } else if (end != null) {
                    throw end.get();
                } else if (leftNs <= 0 || woken) {
                    woken = false;
                    return Optional.empty();
                } else {
                    onChanged();
                    leftNs = changed.awaitNanos(leftNs);
                }
            }
        } finally {
            onChanged();
            lock.unlock();
        }
    }

    /** Has one wait return nothing: one that is under way, or else the next that finds no event. */
    void wakeup() {
        lock.lock();
        try {
            woken = true;
            onChanged();
            changed.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether a wait would end at once, unless the events are stale. */
    boolean isReady() {
        return ready;
    }

    /** Returns a pipe that follows {@link #isReady}. */
    ReadinessPipe pipe() {
        lock.lock();
        try {
            if (pipe == null) {
                if (end != null) {
                    throw end.get();
                }
                pipe = new ReadinessPipe();
                pipe.show(ready);
            }
            return pipe;
        } finally {
            lock.unlock();
        }
    }

    void closePipe() {
        lock.lock();
        try {
            if (pipe != null) {
                pipe.close();
            }
        } finally {
            lock.unlock();
        }
    }

    private void onChanged() {
        boolean now = !events.isEmpty() || end != null || woken;
        if (ready != now) {
            ready = now;
            if (pipe != null) {
                pipe.show(now);
            }
        }
    }
}
