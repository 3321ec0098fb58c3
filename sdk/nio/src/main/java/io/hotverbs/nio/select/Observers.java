package io.hotverbs.nio.select;

import java.io.IOException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.Selector;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** The selection keys and the blocked threads that must hear when a channel changes in a way that the kernel does not see. */
public final class Observers {
    private final List<Runnable> all = new CopyOnWriteArrayList<>();

    void add(Runnable observer) {
        all.add(observer);
    }

    void remove(Runnable observer) {
        all.remove(observer);
    }

    /** When this returns, no {@link Wait} that was begun before has the JDK's channel registered any more. */
    public void tell() {
        all.forEach(Runnable::run);
    }

    /** Begins a wait for a non-blocking channel. Call it under the lock that guards the state which the caller has just seen. */
    public Wait beginWait(SelectableChannel channel, int operation) throws IOException {
        var wait = new Wait(channel.provider().openSelector());
        try {
            channel.register(wait.selector, operation);
        } catch (IOException | RuntimeException failure) {
            wait.selector.close();
            throw failure;
        }
        add(wait.end);
        return wait;
    }

    /** Lets a thread block on a channel of the JDK, and yet be woken without closing that. */
    public final class Wait {
        private final Selector selector;
        private final Runnable end = this::end;

        private Wait(Selector selector) {
            this.selector = selector;
        }

        /** Returns when the channel is ready, at the next {@link #tell}, at an interrupt or after the timeout. Call it once. */
        public void await(long timeoutNs) throws IOException {
            try {
                selector.select(toMillis(timeoutNs));
            } catch (ClosedSelectorException _) {
                // It has been told already.
            } finally {
                remove(end);
                end();
            }
        }

        /** Closing a selector a second time does not wait for the first. */
        private synchronized void end() {
            try {
                selector.close();
            } catch (IOException _) {
                // It has let go of the channel all the same.
            }
        }
    }

    /** Returns a positive timeout as a selector takes it. */
    static long toMillis(long timeoutNs) {
        return timeoutNs > Long.MAX_VALUE / 2 ? 0 : Math.ceilDiv(timeoutNs, TimeUnit.MILLISECONDS.toNanos(1));
    }
}
