package io.hotverbs.fabric.cm;

import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Listener;
import io.hotverbs.wire.cm.Rejection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A port that is listened on, with its half-open calls. It is thread-safe. */
final class CmListener implements Listener {

    private final SoftCm cm;
    private final int port;
    private final int backlog;
    private final AtomicInteger halfOpen = new AtomicInteger();

    /** The calls that nobody has taken. An empty entry says that the listener is closed. */
    private final BlockingQueue<Optional<PassiveCmId>> untaken = new LinkedBlockingQueue<>();

    CmListener(SoftCm cm, int port, int backlog) {
        this.cm = cm;
        this.port = port;
        this.backlog = backlog;
    }

    int halfOpen() {
        return halfOpen.get();
    }

    boolean isFull() {
        return halfOpen() >= backlog;
    }

    void add(PassiveCmId cmId) {
        halfOpen.incrementAndGet();
        untaken.add(Optional.of(cmId));
    }

    void remove(PassiveCmId cmId) {
        halfOpen.decrementAndGet();
        untaken.remove(Optional.of(cmId));
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public Optional<ConnectionRequest> await(Duration timeout) throws InterruptedException {
        Optional<PassiveCmId> next = untaken.poll(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        if (Optional.empty().equals(next)) {
            untaken.add(Optional.empty());
        }
        return Objects.requireNonNullElse(next, Optional.<PassiveCmId>empty()).map(cmId -> cmId);
    }

    /** The calls are turned away on the cm's thread, behind any that is just arriving. */
    @Override
    public void close() {
        if (cm.listeners.remove(port, this)) {
            cm.later(() -> {
                List<Optional<PassiveCmId>> left = new ArrayList<>();
                untaken.drainTo(left);
                untaken.add(Optional.empty());
                left.forEach(cmId -> cmId.orElseThrow().refuse(Rejection.NO_LISTENER));
            });
        }
    }
}
