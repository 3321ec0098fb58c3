package io.hotverbs.fabric.link;

import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A line that sleeps on sockets through a {@link Selector}. */
public abstract class SelectorLine implements InterruptLine, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SelectorLine.class);

    /** A selector counts in milliseconds, so a shorter sleep is a nap that sees no socket. */
    private static final long MILLISECOND_NS = 1_000_000;

    private static final long LONGEST_NAP_NS = 100_000;

    private final Selector selector;
    private final Consumer<SelectionKey> onReadable = this::onReadable;

    /** It takes its sockets' own provider. The system's may be the agent's, whose selectors do more than is needed here. */
    protected SelectorLine(SelectorProvider provider) throws IOException {
        selector = provider.openSelector();
    }

    /** Says, through {@link #watch}, which sockets end the coming sleep. */
    protected abstract void chooseSockets(int queues) throws IOException;

    protected void onReadable(SelectionKey key) {}

    protected final void watch(SelectableChannel socket, boolean wanted, Object attachment) throws IOException {
        socket.register(selector, wanted ? SelectionKey.OP_READ : 0, attachment);
    }

    @Override
    public final void sleep(int queues, long timeoutNs) {
        try {
            chooseSockets(queues);
            if (timeoutNs < MILLISECOND_NS) {
                LockSupport.parkNanos(Math.min(timeoutNs, LONGEST_NAP_NS));
            } else {
                selector.select(onReadable, timeoutNs == Long.MAX_VALUE ? 0 : Math.ceilDiv(timeoutNs, MILLISECOND_NS));
            }
        } catch (IOException | ClosedSelectorException | CancelledKeyException closed) {
            LOG.debug("A socket or the link was closed under a sleeper", closed);
        }
    }

    @Override
    public final void raise() {
        selector.wakeup();
    }

    @Override
    public final void close() {
        try {
            selector.close();
        } catch (IOException failure) {
            LOG.warn("Cannot close a selector: {}", PlainText.of(failure));
        }
    }
}
