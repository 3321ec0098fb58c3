package io.hotverbs.fabric.udp;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.internal.AbstractPort;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.ip.Icrc;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Shares the one socket that receives among the queues of a link. Whichever queue polls takes the next datagrams, and copies those of
 * other queues to their inboxes. No queue waits for another, and the datagrams of each stay in order. A socket for each queue could not
 * promise that, because Linux gives a whole batch to the socket of its first datagram.
 */
final class Steering {
    private final RoceSocket socket;
    private final List<Inbox> inboxes = new ArrayList<>();
    private final AtomicBoolean isReceiving = new AtomicBoolean();
    private final SocketInterrupt socketInterrupt;

    /** The queue that took the last datagram. It alone sleeps on the socket, so that idle queues are not woken by busy ones' traffic. */
    private volatile @Nullable Inbox watcher;

    Steering(String threadName, RoceSocket socket) {
        this.socket = socket;
        this.socketInterrupt = new SocketInterrupt(
                threadName, socket, () -> requireNonNull(watcher).port.interrupt());
    }

    /** Adds the next queue, before any is used. */
    Inbox addQueue(AbstractPort port) {
        inboxes.add(new Inbox(port));
        watcher = inboxes.getFirst();
        return inboxes.getLast();
    }

    /** Fills a batch from the socket. Returns false if that is empty or in use, or if the queue's inbox must be read first. */
    boolean receive(Inbox own, RxBatch into) {
        if (!isReceiving.compareAndSet(false, true)) {
            return false;
        }
        try {
            if (!own.isEmpty() || !socket.receive(into)) {
                return false;
            }
            if (!own.equals(watcher)) {
                watcher = own;
            }
            passOn(own, into);
            return true;
        } finally {
            isReceiving.setRelease(false);
        }
    }

    /** What belongs to no queue that is served stays, and is counted as dropped by the driver. */
    private void passOn(Inbox own, RxBatch batch) {
        batch.steeredAway.clear();
        for (int place = 0, count = batch.count(); place < count; place++) {
            int length = batch.lengthOf(place);
            if (length < Icrc.MIN_DATAGRAM_BYTES || length > Icrc.MAX_DATAGRAM_BYTES) {
                continue;
            }
            long head = Headers.readHead(batch.memory, (long) place * batch.datagramBytes);
            int queue = MultiQueueLink.queueOf(Headers.destination(head));
            Inbox target = queue < inboxes.size() ? inboxes.get(queue) : own;
            if (!target.equals(own) && target.port.isServed()) {
                target.add(batch, place);
                batch.steeredAway.set(place);
            }
        }
    }

    /** Asks for an interrupt of a queue, and returns false if it has a datagram already. One in the socket interrupts at once. */
    boolean arm(Inbox own) {
        if (own.equals(watcher)) {
            socketInterrupt.arm();
        }
        return own.arm();
    }

    void close() {
        socketInterrupt.close();
    }
}
