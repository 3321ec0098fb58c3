package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What the links of modelled cards have in common: a cable that can be pulled, and a place for a {@link Probe}. */
public abstract class CardPort implements Link, AutoCloseable {

    public static final PacketHandler DISCARD = new PacketHandler() {
        @Override
        public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {}

        @Override
        public void onRouteLost(Route route) {}
    };

    /** Null unless it has something to do. */
    volatile @Nullable Probe probe;

    private final String kind;
    private final Gid address;
    private volatile Runnable interrupt = () -> {};
    private volatile Runnable upOrDown = () -> {};
    private volatile boolean up = true;
    private volatile boolean hasFaults;

    protected CardPort(String kind, Gid address) {
        this.kind = kind;
        this.address = address;
    }

    @Override
    public final String kind() {
        return kind;
    }

    @Override
    public final Gid address() {
        return address;
    }

    @Override
    public final void onInterrupt(Runnable handler) {
        interrupt = handler;
    }

    /** Wakes the device. */
    public final void interrupt() {
        interrupt.run();
    }

    @Override
    public final boolean isUp() {
        return up;
    }

    @Override
    public final void onUpOrDown(Runnable listener) {
        upOrDown = listener;
    }

    /** Pulls the cable or puts it back. One thread at a time may call this. */
    public final void setUp(boolean newUp) {
        if (up != newUp) {
            up = newUp;
            upOrDown.run();
        }
    }

    final void setProbe(@Nullable Probe newProbe) {
        if (probe != newProbe) {
            probe = newProbe;
            onWatched();
        }
    }

    /** Notes that faults will strike what arrives here. */
    final void expectFaults() {
        hasFaults = true;
        onWatched();
    }

    /** Returns whether a probe or faults are on the port. Both count packets, so neither may be sent a burst. */
    final boolean isWatched() {
        return hasFaults || probe != null;
    }

    /** Learns that {@link #isWatched} may have changed. */
    void onWatched() {}

    /** Returns what to hand arriving packets to, for them to reach {@code handler} unless they are lost at the port. */
    protected final PacketHandler admitting(PacketHandler handler) {
        Probe watching = probe;
        return !up ? DISCARD : watching == null ? handler : watching.before(handler);
    }

    protected final boolean letsOut(Gid destination, MemorySegment buffer, long at, int length) {
        Probe watching = probe;
        return up && (watching == null || watching.passes(true, destination, buffer, at, length));
    }

    /** What has been sent still arrives. */
    @Override
    public abstract void close();
}
