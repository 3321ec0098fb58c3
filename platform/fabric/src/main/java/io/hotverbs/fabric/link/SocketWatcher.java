package io.hotverbs.fabric.link;

import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Threads;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that sleeps until one of its sockets is ready. It owns the sockets, and closes them when it ends. */
final class SocketWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SocketWatcher.class);

    interface Reaction {
        void onReady() throws IOException;
    }

    static final long SWEEP_MS = 1000;

    private final Runnable sweep;
    private final Selector selector;
    private final Thread thread;
    private volatile boolean closing;
    private @Nullable SelectionKey resting;
    private long restStartNs;

    /** {@code sweep} runs after each event, and at least once a second. */
    SocketWatcher(String name, SelectorProvider provider, Runnable sweep) throws IOException {
        this.sweep = sweep;
        selector = provider.openSelector();
        thread = Threads.named(name).newThread(this::run);
        thread.start();
    }

    synchronized void watch(SelectableChannel socket, int interest, Reaction reaction) throws IOException {
        if (closing) {
            socket.close();
            throw new IOException("the card has been pulled");
        }
        socket.configureBlocking(false).register(selector, interest, reaction);
        selector.wakeup();
    }

    /** Stops watching a listener for a second, since it would stay ready. Only a reaction may call this. */
    void rest(SelectableChannel listener) {
        resting = listener.keyFor(selector).interestOps(0);
        restStartNs = System.nanoTime();
    }

    private void endRest() {
        if (resting != null && System.nanoTime() - restStartNs >= SWEEP_MS * 1_000_000) {
            if (resting.isValid()) {
                resting.interestOps(SelectionKey.OP_ACCEPT);
            }
            resting = null;
        }
    }

    /** Gives a socket back to the caller. */
    void forget(SelectableChannel socket) {
        socket.keyFor(selector).cancel();
    }

    private void run() {
        try (selector) {
            while (!closing) {
                selector.select(SocketWatcher::react, SWEEP_MS);
                endRest();
                sweep.run();
            }
            for (SelectionKey key : selector.keys()) {
                key.channel().close();
            }
        } catch (IOException failure) {
            LOG.error("The shm link has stopped watching its peers", failure);
        }
    }

    private static void react(SelectionKey key) {
        try {
            ((Reaction) key.attachment()).onReady();
        } catch (IOException failure) {
            LOG.debug("Dropped a connection on the shm link: {}", PlainText.of(failure));
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closing = true;
        }
        selector.wakeup();
        Threads.join(thread);
    }
}
