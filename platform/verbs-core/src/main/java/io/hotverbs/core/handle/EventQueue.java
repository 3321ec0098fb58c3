package io.hotverbs.core.handle;

import io.hotverbs.verbs.VerbsException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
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
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    Optional<T> await(Duration timeout) throws InterruptedException {
        long leftNs = TimeUnit.NANOSECONDS.convert(timeout);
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
                } else if (leftNs <= 0) {
                    return Optional.empty();
                } else {
                    leftNs = changed.awaitNanos(leftNs);
                }
            }
        } finally {
            lock.unlock();
        }
    }
}
