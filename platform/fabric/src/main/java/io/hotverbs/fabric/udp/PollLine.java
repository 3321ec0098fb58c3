package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.internal.InterruptLine;
import java.io.IOException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.util.function.IntPredicate;

/** A line that sleeps in {@code ppoll} on a socket, and on an {@code eventfd} that stands for everything else. */
final class PollLine implements InterruptLine {
    private static final int NO_DESCRIPTOR = -1;

    private final Libc libc = new Libc();
    private final int socket;
    private final int event;
    private final IntPredicate watchesSocket;

    /** Held while the descriptors are in use, so that they are not closed and their numbers reused. */
    private final Object sleeping = new Object();

    private Sleep sleep = new Sleep();
    private volatile boolean raised;
    private volatile boolean closed;

    PollLine(int socket, IntPredicate watchesSocket) throws IOException {
        this.socket = socket;
        this.watchesSocket = watchesSocket;
        event = libc.openEvent();
        if (event < 0) {
            throw new IOException(libc.describe(libc.errno()));
        }
    }

    @Override
    public void sleep(int queues, long timeoutNs) {
        synchronized (sleeping) {
            if (!closed) {
                sleep.run(watchesSocket.test(queues) ? socket : NO_DESCRIPTOR, timeoutNs);
                if (raised) {
                    lower();
                }
            }
        }
    }

    private synchronized void lower() {
        raised = false;
        libc.clearEvent(event);
    }

    @Override
    public synchronized void raise() {
        if (!raised && !closed) {
            raised = true;
            Libc.signalEvent(event);
        }
    }

    void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            raise();
            closed = true;
        }
        synchronized (sleeping) {
            libc.close(event);
        }
    }

    /** Java tells a thread in native code of an interrupt only by closing the channel that it is blocked on. */
    private final class Sleep extends AbstractInterruptibleChannel {
        void run(int watched, long timeoutNs) {
            begin();
            libc.awaitReadable(event, watched, timeoutNs);
            try {
                end(true);
            } catch (AsynchronousCloseException interrupted) {
                sleep = new Sleep();
            }
        }

        @Override
        protected void implCloseChannel() {
            raise();
        }
    }
}
