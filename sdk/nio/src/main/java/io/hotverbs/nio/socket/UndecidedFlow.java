package io.hotverbs.nio.socket;

import io.hotverbs.nio.select.Observers;
import io.hotverbs.nio.way.Detour;
import io.hotverbs.nio.way.Offer;
import io.hotverbs.nio.way.OfferReceiver;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An accepted connection whose client may still make an offer. It works on TCP meanwhile, so a plain client is never kept waiting.
 * A client that makes an offer sends nothing before it, so the first byte that is read decides for TCP.
 */
final class UndecidedFlow implements Flow {
    private final SocketChannel tcp;
    private final Observers observers;
    private final Consumer<Flow> onDecided;
    private volatile @Nullable Flow decided;
    private long writtenBytes;

    /** {@code tcp} is in non-blocking mode. {@code onDecided} runs under this object's lock. */
    UndecidedFlow(SocketChannel tcp, Observers observers, Consumer<Flow> onDecided) {
        this.tcp = tcp;
        this.observers = observers;
        this.onDecided = onDecided;
    }

    /** Returns false if it is too late. */
    synchronized boolean takeOffer(OfferReceiver.Acceptance yes) throws IOException {
        if (decided != null) {
            return false;
        }
        decide(new VerbsFlow(yes.send(tcp, writtenBytes)));
        return true;
    }

    /** Decides for TCP, unless it has decided already, and returns the flow that follows. */
    synchronized Flow settle() {
        Flow known = decided;
        return known == null ? decide(new TcpFlow(tcp)) : known;
    }

    /** The waits end first, since the TCP channel cannot block while they have it registered. */
    private Flow decide(Flow next) {
        observers.tell();
        decided = next;
        onDecided.accept(next);
        observers.tell();
        return next;
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length, long timeoutNs) throws IOException {
        long startNs = Waits.start(timeoutNs);
        while (true) {
            Observers.Wait wait;
            long leftNs;
            synchronized (this) {
                if (decided != null) {
                    break;
                }
                long count = tcp.read(targets, offset, length);
                if (count != 0) {
                    settle();
                }
                if (count != 0 || timeoutNs == NO_WAIT || Flow.remaining(targets, offset, length) == 0) {
                    return count;
                }
                leftNs = Waits.timeLeft(startNs, timeoutNs, "Read");
                wait = observers.beginWait(tcp, SelectionKey.OP_READ);
            }
            wait.await(leftNs);
        }
        boolean isTimed = timeoutNs != NO_WAIT && timeoutNs != FOREVER;
        return settle().read(targets, offset, length, isTimed ? Waits.timeLeft(startNs, timeoutNs, "Read") : timeoutNs);
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length, boolean blocks) throws IOException {
        long total = 0;
        while (true) {
            Observers.Wait wait;
            synchronized (this) {
                if (decided != null) {
                    break;
                }
                long count = tcp.write(sources, offset, length);
                total += count;
                writtenBytes += count;
                if (writtenBytes > Offer.MOST_EARLY_BYTES) {
                    settle();
                }
                if (!blocks || Flow.remaining(sources, offset, length) == 0) {
                    return total;
                } else if (decided != null) {
                    break;
                }
                Waits.requireNoInterrupt();
                wait = observers.beginWait(tcp, SelectionKey.OP_WRITE);
            }
            wait.await(FOREVER);
        }
        return total + settle().write(sources, offset, length, blocks);
    }

    @Override
    public synchronized int available() throws IOException {
        Flow known = decided;
        return (known == null ? new TcpFlow(tcp) : known).available();
    }

    @Override
    public void shutdownInput() throws IOException {
        settle().shutdownInput();
    }

    @Override
    public void shutdownOutput() throws IOException {
        settle().shutdownOutput();
    }

    @Override
    public void close(boolean mayLinger) throws IOException {
        settle().close(mayLinger);
    }

    @Override
    public @Nullable Detour detour() {
        Flow known = decided;
        return known == null ? null : known.detour();
    }
}
