package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.internal.AbstractPort;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.ip.Icrc;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Shares the one socket that receives among the queues of a link. Whichever queue polls takes the next datagrams, and copies those of
 * other queues to their inboxes. No queue waits for another, and the datagrams of each stay in order. A socket for each queue could not
 * promise that, because Linux gives a whole batch to the socket of its first datagram.
 */
final class Steering {
    private final RoceSocket socket;
    private final List<Inbox> inboxes = new ArrayList<>();
    private final AtomicBoolean isReceiving = new AtomicBoolean();

    /** The queue that the last datagram was for. It alone sleeps on the socket, so that idle queues are not woken by busy ones' traffic. */
    private volatile int watcher;

    Steering(RoceSocket socket) {
        this.socket = socket;
    }

    /** Adds the next queue, before any is used. */
    Inbox addQueue(AbstractPort port) {
        inboxes.add(new Inbox(inboxes.size(), port));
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
            Inbox target = queue < inboxes.size() && inboxes.get(queue).port.isServed() ? inboxes.get(queue) : own;
            if (watcher != target.queue) {
                watcher = target.queue;
                // If its thread is asleep, then not on the socket.
                target.interruptIfArmed();
            }
            if (!target.equals(own)) {
                target.add(batch, place);
                batch.steeredAway.set(place);
            }
        }
    }

    /** Returns whether the thread that serves these queues must sleep on the socket. */
    boolean isWatchedBy(int queues) {
        return (queues & (1 << watcher)) != 0;
    }
}
