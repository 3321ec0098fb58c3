package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Listener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A listener's backlog: the requests that are neither established nor ended. It is thread-safe. */
public abstract class AbstractListener<R extends ConnectionRequest> implements Listener {
    protected final int backlog;
    private final Set<R> halfOpen = ConcurrentHashMap.newKeySet();

    /** The requests that {@link #await} has not returned yet. An empty entry says that the listener is closed. */
    private final BlockingQueue<Optional<R>> untaken = new LinkedBlockingQueue<>();

    protected AbstractListener(int backlog) {
        this.backlog = backlog;
    }

    public final int halfOpen() {
        return halfOpen.size();
    }

    public final boolean isFull() {
        return halfOpen() >= backlog;
    }

    public final void add(R request) {
        halfOpen.add(request);
        untaken.add(Optional.of(request));
    }

    public final void remove(R request) {
        halfOpen.remove(request);
        untaken.remove(Optional.of(request));
    }

    @Override
    public final Optional<ConnectionRequest> await(Duration timeout) throws InterruptedException {
        Optional<R> next = untaken.poll(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        if (Optional.empty().equals(next)) {
            wakeWaiters();
        }
        return next == null ? Optional.empty() : next.map(request -> request);
    }

    /** Ends every {@link #await} that finds no request, now and from now on. */
    protected final void wakeWaiters() {
        untaken.add(Optional.empty());
    }

    /** Removes and returns the requests that nobody has taken, and wakes the waiters. */
    protected final List<R> drain() {
        List<Optional<R>> left = new ArrayList<>();
        untaken.drainTo(left);
        wakeWaiters();
        return left.stream().flatMap(Optional::stream).toList();
    }
}
