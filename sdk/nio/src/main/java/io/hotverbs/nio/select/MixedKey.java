package io.hotverbs.nio.select;

import io.hotverbs.channel.internal.WaitSet;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectionKey;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A channel's registration with a {@link MixedSelector}. */
final class MixedKey extends AbstractSelectionKey {
    final Selectable source;
    final Runnable onChanged = this::onChanged;

    /** Whether it is in the selector's queue of keys to look at. */
    final AtomicBoolean isQueued = new AtomicBoolean();

    /** Null once the channel is on verbs. */
    volatile @Nullable SelectionKey jdkKey;

    volatile int readyOps;

    // Only the selecting thread uses these.
    WaitSet.@Nullable Member member;
    int foundOps;

    private final MixedSelector selector;
    private final SelectableChannel channel;
    private volatile int interestOps;

    MixedKey(MixedSelector selector, SelectableChannel channel, int interestOps) {
        this.selector = selector;
        this.channel = channel;
        this.source = channel instanceof Selectable own ? own : () -> channel;
        this.interestOps = interestOps;
    }

    private void onChanged() {
        selector.enqueue(this);
        selector.endSleep();
    }

    @Override
    public SelectableChannel channel() {
        return channel;
    }

    /** The final method {@link #cancel} calls this, and nothing else of ours. The channel must be free to block when that returns. */
    @Override
    public Selector selector() {
        SelectionKey inner = jdkKey;
        if (inner != null && !isValid()) {
            inner.cancel();
        }
        return selector;
    }

    /** Does not throw if the key is cancelled. */
    int wantedOps() {
        return interestOps;
    }

    @Override
    public int interestOps() {
        requireValid();
        return interestOps;
    }

    @Override
    public SelectionKey interestOps(int ops) {
        requireValid();
        if ((ops & ~channel.validOps()) != 0) {
            throw new IllegalArgumentException("the channel does not support the operations " + ops);
        }
        if (ops != interestOps) {
            interestOps = ops;
            selector.enqueue(this);
        }
        return this;
    }

    @Override
    public int readyOps() {
        requireValid();
        return readyOps;
    }

    private void requireValid() {
        if (!isValid()) {
            throw new CancelledKeyException();
        }
    }

    @Override
    public String toString() {
        return "channel=" + channel
                + (isValid() ? ", interestOps=" + interestOps + ", readyOps=" + readyOps : ", invalid");
    }
}
