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
final class PortListener implements Listener {

    private final Exchange exchange;
    private final int port;
    private final int backlog;
    private final AtomicInteger halfOpen = new AtomicInteger();

    /** The calls that nobody has taken. An empty entry says that the listener is closed. */
    private final BlockingQueue<Optional<IncomingCall>> untaken = new LinkedBlockingQueue<>();

    PortListener(Exchange exchange, int port, int backlog) {
        this.exchange = exchange;
        this.port = port;
        this.backlog = backlog;
    }

    int halfOpen() {
        return halfOpen.get();
    }

    boolean isFull() {
        return halfOpen() >= backlog;
    }

    void add(IncomingCall call) {
        halfOpen.incrementAndGet();
        untaken.add(Optional.of(call));
    }

    void remove(IncomingCall call) {
        halfOpen.decrementAndGet();
        untaken.remove(Optional.of(call));
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public Optional<ConnectionRequest> await(Duration timeout) throws InterruptedException {
        Optional<IncomingCall> next = untaken.poll(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        if (Optional.empty().equals(next)) {
            untaken.add(Optional.empty());
        }
        return Objects.requireNonNullElse(next, Optional.<IncomingCall>empty()).map(call -> call);
    }

    /** The calls are turned away on the exchange's thread, behind any that is just arriving. */
    @Override
    public void close() {
        if (exchange.listeners.remove(port, this)) {
            exchange.later(() -> {
                List<Optional<IncomingCall>> left = new ArrayList<>();
                untaken.drainTo(left);
                untaken.add(Optional.empty());
                left.forEach(call -> call.orElseThrow().turnAway(Rejection.NO_LISTENER));
            });
        }
    }
}
