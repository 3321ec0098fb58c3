package io.hotverbs.nio.select;

import io.hotverbs.channel.internal.WaitSet;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectionKey;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A channel's registration with a {@link MixedSelector}. */
final class MixedKey extends AbstractSelectionKey {
    final Selectable source;
    final Runnable onChanged = this::onChanged;

    /** Whether it is in the selector's queue of keys to look at. */
    final AtomicBoolean isQueued = new AtomicBoolean();

    /** Null once the channel is on verbs. */
    volatile @Nullable SelectionKey jdkKey;

    /**
     * Only a selector of the JDK's can finish closing a channel of the JDK's, and only if its key is the last to go. So such a channel
     * is also registered with a selector of its own, which never selects, and is closed after this key has gone.
     */
    volatile @Nullable SelectionKey lastKey;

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
        if (!isValid()) {
            Stream.of(jdkKey, lastKey).filter(Objects::nonNull).forEach(SelectionKey::cancel);
        }
        return selector;
    }

    /** Call it when this key has been deregistered. */
    void closeLastKey() throws IOException {
        SelectionKey last = lastKey;
        if (last != null) {
            last.selector().close();
        }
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
