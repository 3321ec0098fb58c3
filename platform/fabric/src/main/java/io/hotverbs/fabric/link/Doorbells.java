package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sockets on which senders wake a card on the shm link. The thread that serves a queue sleeps on them itself. */
final class Doorbells implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Doorbells.class);
    private static final int RINGS_PER_READ = 256;

    private record Doorbell(SocketChannel socket, int queue, RxLane rx) {}

    private final List<Line> lines = new ArrayList<>();

    /** It is replaced at each change, so that a line sees from its identity whether to look again. */
    private volatile List<Doorbell> doorbells = List.of();

    /** Makes a line for each queue. */
    void open(int queues) throws IOException {
        try (SocketChannel sample = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            while (lines.size() < queues) {
                lines.add(new Line(sample.provider()));
            }
        }
    }

    InterruptLine line(int index) {
        return lines.get(index);
    }

    void add(SocketChannel socket, int queue, RxLane rx) {
        synchronized (this) {
            doorbells = Stream.concat(doorbells.stream(), Stream.of(new Doorbell(socket, queue, rx)))
                    .toList();
        }
        rx.queue.interrupt();
    }

    /** Shows the senders that this process runs, and finds those that have gone. A sleeper does that by itself, but a queue may be polled without a pause, or by nobody. */
    void sweep() {
        ByteBuffer rings = ByteBuffer.allocate(RINGS_PER_READ);
        long nowMs = Standstill.nowMs();
        for (Doorbell doorbell : doorbells) {
            doorbell.rx.lane.beat(nowMs);
            if (answer(doorbell, rings)) {
                doorbell.rx.queue.interrupt();
            }
        }
    }

    /** Ends the lanes from a card to the first queue, which has the connection manager, with a last word on their sockets. */
    void hangUp(Gid source, Consumer<SocketChannel> lastWord) {
        for (Doorbell doorbell : doorbells) {
            if (doorbell.rx.source.equals(source) && doorbell.rx.queue.isFirst()) {
                lastWord.accept(doorbell.socket);
                if (remove(doorbell)) {
                    doorbell.rx.queue.onSenderGone(doorbell.rx);
                }
            }
        }
    }

    /** Takes a doorbell's rings, and returns whether there were any. */
    private boolean answer(Doorbell doorbell, ByteBuffer rings) {
        try {
            int count = doorbell.socket.read(rings.clear());
            if (count >= 0) {
                return count > 0;
            }
        } catch (IOException gone) {
            LOG.debug("A sender has gone", gone);
        }
        if (remove(doorbell)) {
            doorbell.rx.queue.onSenderGone(doorbell.rx);
        }
        return false;
    }

    private synchronized boolean remove(Doorbell gone) {
        boolean wasThere = doorbells.contains(gone);
        doorbells = doorbells.stream().filter(other -> !other.equals(gone)).toList();
        try {
            gone.socket.close();
        } catch (IOException failure) {
            LOG.warn("Cannot close a sender's socket: {}", PlainText.of(failure));
        }
        return wasThere;
    }

    @Override
    public void close() {
        lines.forEach(Line::close);
        doorbells.forEach(this::remove);
    }

    private final class Line extends SelectorLine {
        private final ByteBuffer rings = ByteBuffer.allocateDirect(RINGS_PER_READ);
        private List<Doorbell> watched = List.of();
        private int watchedQueues;

        Line(SelectorProvider provider) throws IOException {
            super(provider);
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        protected void chooseSockets(int queues) throws IOException {
            List<Doorbell> current = doorbells;
            if (current != watched || queues != watchedQueues) {
                for (Doorbell doorbell : current) {
                    boolean wanted = (queues & (1 << doorbell.queue)) != 0;
                    // A closed socket is freed only when each selector that knows it has run, and this one may never
                    // run again.
                    if (wanted || (watchedQueues & (1 << doorbell.queue)) != 0) {
                        watch(doorbell.socket, wanted, doorbell);
                    }
                }
                watched = current;
                watchedQueues = queues;
            }
        }

        @Override
        protected void onReadable(SelectionKey key) {
            var _ = answer((Doorbell) key.attachment(), rings);
        }
    }
}
