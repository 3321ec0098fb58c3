package io.hotverbs.nio.way;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.internal.PolledChannel;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The byte channel that carries a connection, with the idle TCP connection that it stands in for. That keeps the addresses and
 * options, and its end shows at once that the peer has died. So it is closed only after the byte channel has ended.
 */
public final class Detour {
    private static final Logger LOG = LoggerFactory.getLogger(Detour.class);

    /** In non-blocking mode. */
    public final VerbsChannel channel;

    public final PolledChannel polled;

    /** What the peer wrote to TCP before the detour began. It comes first. */
    public final ByteBuffer early;

    private final SocketChannel tcp;
    private final Switchboard switchboard;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean isClosed;
    private volatile boolean isPeerGone;

    private Detour(Switchboard switchboard, SocketChannel tcp, VerbsChannel channel, ByteBuffer early) {
        this.switchboard = switchboard;
        this.tcp = tcp;
        this.channel = channel.configureBlocking(false);
        this.polled = (PolledChannel) channel;
        this.early = early;
    }

    /** {@code tcp} must be in non-blocking mode. */
    static Detour begin(Switchboard switchboard, SocketChannel tcp, VerbsChannel channel, ByteBuffer early) {
        var detour = new Detour(switchboard, tcp, channel, early);
        switchboard.tally.onVerbs(tcp, channel.device());
        switchboard.detours.add(detour);
        detour.polled.whenEnded(detour::onEnded);
        detour.watchTcp();
        return detour;
    }

    private void watchTcp() {
        try {
            // Only urgent data can come, which has no place in the stream.
            if (tcp.read(ByteBuffer.allocate(1)) >= 0) {
                switchboard.watcher.watch(tcp, SelectionKey.OP_READ, this::watchTcp);
                return;
            }
        } catch (IOException end) {
            LOG.trace("{} has ended", tcp, end);
        }
        isPeerGone = true;
        switchboard.serve(polled::onPeerGone);
    }

    /** If the peer has not caused the end, it may not know of it either. */
    private void onEnded() {
        ended.countDown();
        switchboard.detours.remove(this);
        if (isClosed || !(isPeerGone || polled.hasPeerClosed() || polled.hasPeerReset())) {
            resetTcp();
        }
    }

    /** A reset cannot be taken for the end of the stream, and leaves no port in TIME_WAIT. */
    private void resetTcp() {
        try (tcp) {
            tcp.setOption(StandardSocketOptions.SO_LINGER, 0);
        } catch (IOException closedAlready) {
            LOG.trace("{} was closed already", tcp, closedAlready);
        }
        switchboard.watcher.forget(tcp);
    }

    /** Closes it in the background. As with TCP, the peer gets a reset if bytes are unread here, or if SO_LINGER is 0. */
    public void close() {
        boolean resets = lingerSeconds() == 0 || early.hasRemaining() || channel.available() > 0;
        isClosed = true;
        try {
            if (resets) {
                polled.resetAfterSending();
            } else {
                channel.close();
            }
        } catch (IOException impossible) {
            throw new AssertionError("it does not wait in non-blocking mode", impossible);
        }
        if (ended.getCount() == 0) {
            resetTcp();
        }
    }

    /** Returns the option SO_LINGER. */
    public int lingerSeconds() {
        try {
            return tcp.getOption(StandardSocketOptions.SO_LINGER);
        } catch (IOException closedAlready) {
            return -1;
        }
    }

    /** Returns whether all that was written before {@link #close} has reached the peer's card. Until then the end of this process would lose some. An interrupt ends the wait and stays set. */
    public boolean awaitArrival(long timeoutNs) {
        try {
            return polled.awaitArrival(timeoutNs);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Waits until the peer has all that was written before {@link #close}, or is gone. An interrupt ends the wait and stays set. */
    public boolean awaitEnd(long timeoutNs) {
        try {
            return ended.await(timeoutNs, TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Never returns once the JVM is ending its connections. A program's threads never see the kernel do that either. */
    public void stallIfExiting() {
        while (switchboard.isExiting) {
            var _ = Thread.interrupted();
            LockSupport.park();
        }
    }

    @Override
    public String toString() {
        return Offer.text(tcp.socket().getRemoteSocketAddress());
    }
}
