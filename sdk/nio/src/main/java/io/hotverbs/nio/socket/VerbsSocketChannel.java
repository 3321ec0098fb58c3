package io.hotverbs.nio.socket;

import static java.util.Objects.requireNonNull;

import io.hotverbs.channel.internal.PolledChannel;
import io.hotverbs.nio.select.Observers;
import io.hotverbs.nio.select.Selectable;
import io.hotverbs.nio.way.Detour;
import io.hotverbs.nio.way.Switchboard;
import io.hotverbs.verbs.internal.OutOfLine;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A TCP connection of the JDK's, whose bytes may go by verbs. The JDK's channel keeps the addresses and options in either case. */
public final class VerbsSocketChannel extends SocketChannel implements Selectable {
    final SocketChannel tcp;

    volatile boolean isInputShut;
    volatile boolean isOutputShut;

    private final Observers observers = new Observers();
    private final ReentrantLock reading = new ReentrantLock();
    private final ReentrantLock writing = new ReentrantLock();
    private final AtomicReference<@Nullable Socket> socket = new AtomicReference<>();
    private final Connector connector;
    private volatile Flow flow;

    /** It owns {@code tcp}, which may be connected. */
    public VerbsSocketChannel(SelectorProvider provider, SocketChannel tcp, Switchboard switchboard) {
        super(provider);
        this.tcp = tcp;
        flow = new TcpFlow(tcp);
        connector = new Connector(tcp, switchboard.sender, observers, detour -> flow = new VerbsFlow(detour));
    }

    /** Lets a connection that has just been accepted take an offer. */
    UndecidedFlow leaveUndecided(Consumer<Flow> onDecided) throws IOException {
        tcp.configureBlocking(false);
        var undecided = new UndecidedFlow(tcp, observers, decided -> {
            flow = decided;
            onDecided.accept(decided);
        });
        flow = undecided;
        return undecided;
    }

    @Override
    public boolean connect(SocketAddress remote) throws IOException {
        return connect(remote, isBlocking() ? Flow.FOREVER : Flow.NO_WAIT);
    }

    boolean connect(SocketAddress remote, long timeoutNs) throws IOException {
        return connecting(() -> connector.connect(requireNonNull(remote), timeoutNs));
    }

    @Override
    public boolean finishConnect() throws IOException {
        return isConnected() || connecting(() -> connector.finish(isBlocking() ? Flow.FOREVER : Flow.NO_WAIT));
    }

    private interface Step {
        boolean run() throws IOException;
    }

    /** Any failure to connect closes a channel. */
    private boolean connecting(Step step) throws IOException {
        try {
            reading.lock();
            writing.lock();
            try {
                requireOpen();
                return step.run();
            } finally {
                writing.unlock();
                reading.unlock();
            }
        } catch (IOException failure) {
            close();
            throw failure;
        }
    }

    @Override
    public boolean isConnected() {
        return isOpen() && connector.isConnected();
    }

    @Override
    public boolean isConnectionPending() {
        return isOpen() && connector.isPending();
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        return (int) read(new ByteBuffer[] {requireNonNull(target)}, 0, 1);
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, targets.length);
        return read(targets, offset, length, Flow.FOREVER);
    }

    /** The timeout holds in blocking mode. */
    long read(ByteBuffer[] targets, int offset, int length, long timeoutNs) throws IOException {
        try {
            reading.lock();
            try {
                return OutOfLine.io(
                        () -> flowIfReady().read(targets, offset, length, isBlocking() ? timeoutNs : Flow.NO_WAIT));
            } finally {
                reading.unlock();
            }
        } catch (ClosedByInterruptException interrupted) {
            close();
            throw interrupted;
        }
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return (int) write(new ByteBuffer[] {requireNonNull(source)}, 0, 1);
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, sources.length);
        try {
            writing.lock();
            try {
                return OutOfLine.io(() -> flowIfReady().write(sources, offset, length, isBlocking()));
            } finally {
                writing.unlock();
            }
        } catch (ClosedByInterruptException interrupted) {
            close();
            throw interrupted;
        }
    }

    private Flow flowIfReady() throws ClosedChannelException {
        Flow connected = connectedFlow();
        if (isBlocking()) {
            Waits.requireNoInterrupt();
        }
        return connected;
    }

    Flow connectedFlow() throws ClosedChannelException {
        requireOpen();
        if (!connector.isConnected()) {
            throw new NotYetConnectedException();
        }
        return flow;
    }

    @Override
    public SocketChannel shutdownInput() throws IOException {
        connectedFlow().shutdownInput();
        isInputShut = true;
        return this;
    }

    @Override
    public SocketChannel shutdownOutput() throws IOException {
        connectedFlow().shutdownOutput();
        isOutputShut = true;
        return this;
    }

    @Override
    public SocketChannel bind(@Nullable SocketAddress local) throws IOException {
        requireOpen();
        if (connector.isPending()) {
            throw new ConnectionPendingException();
        }
        tcp.bind(local);
        return this;
    }

    @Override
    public @Nullable SocketAddress getLocalAddress() throws IOException {
        requireOpen();
        return tcp.socket().getLocalSocketAddress();
    }

    @Override
    public @Nullable SocketAddress getRemoteAddress() throws IOException {
        requireOpen();
        return tcp.socket().getRemoteSocketAddress();
    }

    @Override
    public <T> SocketChannel setOption(SocketOption<T> name, T value) throws IOException {
        requireOpen();
        tcp.setOption(name, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> name) throws IOException {
        requireOpen();
        return tcp.getOption(name);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return tcp.supportedOptions();
    }

    @Override
    public Socket socket() {
        return requireNonNull(socket.updateAndGet(known -> known == null ? new ChannelSocket(this) : known));
    }

    /** As with the JDK's, this waits for a read or write that is under way. */
    @Override
    protected void implConfigureBlocking(boolean block) throws IOException {
        reading.lock();
        writing.lock();
        try {
            if (!block && tcp.isBlocking() && tcp.isOpen()) {
                tcp.configureBlocking(false);
            }
        } finally {
            writing.unlock();
            reading.unlock();
        }
    }

    @Override
    protected void implCloseSelectableChannel() throws IOException {
        CompletableFuture<?> wayIsKnown = connector.abandon();
        if (wayIsKnown.isDone()) {
            closeFlow();
        } else {
            var _ = wayIsKnown.thenRun(this::closeFlowQuietly);
        }
    }

    private void closeFlowQuietly() {
        try {
            flow.close(false);
        } catch (IOException _) {
            // Nothing has been written, and nobody is waiting for the result.
        }
    }

    private void closeFlow() throws IOException {
        Detour detour = flow.detour();
        if (detour != null && !isBlocking() && isRegistered() && detour.lingerSeconds() != 0) {
            // The JDK does this too, since it cannot close before the selector lets go. So the peer reads the end
            // before any reset.
            flow.shutdownOutput();
        }
        flow.close(isBlocking());
    }

    private void requireOpen() throws ClosedChannelException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        }
    }

    @Override
    public SelectableChannel jdkChannel() {
        return tcp;
    }

    @Override
    public @Nullable PolledChannel byteChannel() {
        Detour detour = flow.detour();
        return detour == null ? null : detour.polled;
    }

    @Override
    public int jdkOps(int interestOps) {
        return connector.isOffering() ? 0 : interestOps;
    }

    @Override
    public int readyOps(int interestOps, int watchedOps) {
        if (connector.isOffering()) {
            return connector.canFinish() ? interestOps & SelectionKey.OP_CONNECT : 0;
        }
        Detour detour = flow.detour();
        return detour != null && detour.early.hasRemaining()
                ? watchedOps | (interestOps & SelectionKey.OP_READ)
                : watchedOps;
    }

    @Override
    public Observers observers() {
        return observers;
    }

    @Override
    public String toString() {
        Detour detour = flow.detour();
        return !isOpen()
                ? SocketChannel.class.getName() + "[closed]"
                : tcp + (detour == null ? "" : " on " + detour.channel.device().name());
    }
}
