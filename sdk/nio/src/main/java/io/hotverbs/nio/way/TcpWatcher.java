package io.hotverbs.nio.way;

import io.hotverbs.verbs.internal.Threads;
import java.io.IOException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread for the TCP connections that their program does not watch: those with an offer under way, and those on a detour. */
final class TcpWatcher {
    private static final Logger LOG = LoggerFactory.getLogger(TcpWatcher.class);

    private @Nullable Selector selector;
    private boolean closed;

    /** Has an action run once, when a non-blocking channel is ready. It must not block. */
    synchronized void watch(SocketChannel tcp, int operation, Runnable action) throws IOException {
        if (closed) {
            throw new IOException("Hotverbs has stopped");
        } else if (selector == null) {
            Selector opened = tcp.provider().openSelector();
            selector = opened;
            Threads.named("hotverbs-nio-watcher").newThread(() -> run(opened)).start();
        }
        try {
            tcp.register(selector, operation, action);
        } catch (CancelledKeyException _) {
            throw new AsynchronousCloseException();
        }
        selector.wakeup();
    }

    /** Lets go of a channel for good. A closed one keeps its descriptor until this is called. */
    synchronized void forget(SocketChannel tcp) {
        SelectionKey key = selector == null ? null : tcp.keyFor(selector);
        if (key != null) {
            key.cancel();
            key.selector().wakeup();
        }
    }

    private static void run(Selector selector) {
        try {
            while (true) {
                selector.select(TcpWatcher::react);
            }
        } catch (ClosedSelectorException _) {
            // That is how it is stopped.
        } catch (IOException failure) {
            LOG.error("The TCP connections are no longer watched", failure);
        }
    }

    private static void react(SelectionKey key) {
        try {
            key.interestOps(0);
            ((Runnable) key.attachment()).run();
        } catch (CancelledKeyException _) {
            // Its program has closed it.
        } catch (RuntimeException | OutOfMemoryError failure) {
            LOG.error("Cannot react to {}", key.channel(), failure);
        }
    }

    void close() throws IOException {
        Selector opened;
        synchronized (this) {
            closed = true;
            opened = selector;
        }
        if (opened != null) {
            opened.close();
        }
    }
}
