package io.hotverbs.fabric.udp;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.internal.AbstractPort;
import io.hotverbs.wire.ip.Icrc;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The datagrams that other queues have taken from the socket for this one. One thread at a time adds, and one removes. */
final class Inbox {
    /** Twice the largest congestion window. A full inbox drops datagrams, as a full socket would. */
    private static final int SLOTS = 1024;

    final int queue;
    final AbstractPort port;

    /** They are made when first needed. */
    private final @Nullable RxBatch[] slots = new RxBatch[SLOTS];

    private final AtomicInteger added = new AtomicInteger();
    private final AtomicInteger removed = new AtomicInteger();
    private volatile boolean armed;

    Inbox(int queue, AbstractPort port) {
        this.queue = queue;
        this.port = port;
    }

    void add(RxBatch from, int place) {
        int head = added.getPlain();
        if (head - removed.getAcquire() == SLOTS - 1) {
            return;
        }
        RxBatch slot = slots[head & (SLOTS - 1)];
        if (slot == null) {
            slot = slots[head & (SLOTS - 1)] = new RxBatch(Icrc.MAX_DATAGRAM_BYTES);
        }
        slot.copy(from, place);
        added.set(head + 1);
        interruptIfArmed();
    }

    void interruptIfArmed() {
        if (armed) {
            armed = false;
            port.interrupt();
        }
    }

    boolean isEmpty() {
        return added.get() == removed.getPlain();
    }

    /** Removes the oldest datagram before it is delivered, so that a driver which throws does not get it twice. It is valid until the next call. */
    RxBatch take() {
        int tail = removed.getPlain();
        removed.setRelease(tail + 1);
        return requireNonNull(slots[tail & (SLOTS - 1)]);
    }

    /** Asks for an interrupt at the next datagram, and returns false if one is waiting already. */
    boolean arm() {
        armed = true;
        return isEmpty();
    }
}
