package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The port management of a {@link Link}: a subclass supplies addresses, routes and state. The port carries no packets,
 * as on a real card, until it is given a {@link PacketSource}.
 */
public abstract class AbstractPort implements Link {
    private static final PacketSource NO_PACKETS = new PacketSource() {
        @Override
        public int receive(PacketHandler handler, int limit) {
            return 0;
        }

        @Override
        public long arm() {
            return Long.MAX_VALUE;
        }
    };

    private PacketSource source = NO_PACKETS;
    private volatile @Nullable Runnable interrupt;

    /**
     * Receives through a new stage, which {@code stage} makes from the source that the port has had so far. Call this
     * before another thread uses the port.
     */
    public final <S extends PacketSource> S receiveThrough(Function<PacketSource, S> stage) {
        S added = stage.apply(source);
        source = added;
        return added;
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        return source.receive(handler, limit);
    }

    @Override
    public long arm() {
        return source.arm();
    }

    /** Only a port that holds packets back has anything to flush. */
    @Override
    public void flush() {}

    /** Only a port that shares memory with its peers can tell them. */
    @Override
    public void setPaused(boolean paused) {}

    @Override
    public final void onInterrupt(Runnable handler) {
        interrupt = handler;
    }

    /** Returns whether a device receives from this port. */
    public final boolean isServed() {
        return interrupt != null;
    }

    /** Wakes the device. */
    public final void interrupt() {
        Runnable handler = interrupt;
        if (handler != null) {
            handler.run();
        }
    }
}
