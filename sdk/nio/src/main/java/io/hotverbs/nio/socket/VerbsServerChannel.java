package io.hotverbs.nio.socket;

import io.hotverbs.nio.select.Observers;
import io.hotverbs.nio.select.Selectable;
import io.hotverbs.nio.way.Switchboard;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NotYetBoundException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A TCP listener of the JDK's, which also takes offers for its connections. */
public final class VerbsServerChannel extends ServerSocketChannel implements Selectable {
    final ServerSocketChannel tcp;

    private final Observers observers = new Observers();
    private final ReentrantLock accepting = new ReentrantLock();
    private final AcceptQueue queue;
    private final ServerSocket socket;

    /** It owns {@code tcp}, which is not bound. */
    public VerbsServerChannel(SelectorProvider provider, ServerSocketChannel tcp, Switchboard switchboard)
            throws IOException {
        super(provider);
        this.tcp = tcp;
        tcp.configureBlocking(false);
        queue = new AcceptQueue(provider, tcp, switchboard, observers);
        socket = new ChannelServerSocket(this);
    }

    @Override
    public ServerSocketChannel bind(@Nullable SocketAddress local, int backlog) throws IOException {
        queue.bind(local, backlog);
        return this;
    }

    @Override
    public @Nullable SocketChannel accept() throws IOException {
        return accept(Flow.FOREVER);
    }

    /** The timeout holds in blocking mode. */
    @Nullable
    VerbsSocketChannel accept(long timeoutNs) throws IOException {
        accepting.lock();
        try {
            if (!isOpen()) {
                throw new ClosedChannelException();
            }
            return isBlocking() ? awaitNext(timeoutNs) : queue.poll();
        } catch (ClosedByInterruptException interrupted) {
            close();
            throw interrupted;
        } finally {
            accepting.unlock();
        }
    }

    private VerbsSocketChannel awaitNext(long timeoutNs) throws IOException {
        long startNs = Waits.start(timeoutNs);
        Waits.requireNoInterrupt();
        while (true) {
            Observers.Wait wait;
            long leftNs;
            synchronized (queue) {
                if (!isOpen()) {
                    throw new AsynchronousCloseException();
                }
                VerbsSocketChannel next = queue.poll();
                if (next != null) {
                    return next;
                }
                leftNs = Waits.timeLeft(startNs, timeoutNs, "Accept");
                wait = observers.beginWait(tcp, SelectionKey.OP_ACCEPT);
            }
            wait.await(leftNs);
        }
    }

    @Override
    public @Nullable SocketAddress getLocalAddress() throws IOException {
        return tcp.getLocalAddress();
    }

    @Override
    public <T> ServerSocketChannel setOption(SocketOption<T> name, T value) throws IOException {
        tcp.setOption(name, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> name) throws IOException {
        return tcp.getOption(name);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return tcp.supportedOptions();
    }

    @Override
    public ServerSocket socket() {
        return socket;
    }

    /** As with the JDK's, this waits for an {@code accept} that is under way. */
    @Override
    @SuppressWarnings("LockNotBeforeTry")
    protected void implConfigureBlocking(boolean block) {
        accepting.lock();
        accepting.unlock();
    }

    @Override
    protected void implCloseSelectableChannel() throws IOException {
        queue.close();
    }

    @Override
    public SelectableChannel jdkChannel() {
        return tcp;
    }

    /** The kernel's next connection may have to be held, and a program may rely on {@code accept} after its selector's word. */
    @Override
    public int readyOps(int interestOps, int watchedOps) {
        try {
            return (watchedOps == 0 ? queue.hasNext() : queue.fill()) ? interestOps : 0;
        } catch (IOException | NotYetBoundException _) {
            // The program's own call will meet this again.
            return interestOps;
        }
    }

    @Override
    public Observers observers() {
        return observers;
    }

    @Override
    public String toString() {
        return tcp.toString();
    }
}
