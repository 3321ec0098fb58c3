package io.hotverbs.core.driver;

import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.Route;

/**
 * Stands between one driver and what outlives it: the link, and through the {@code Host} the registered memory. A thread that hangs in
 * a driver cannot be ended, and may go on at any time. Once the fence is closed, it can only finish a copy that it has begun.
 */
public final class Fence {
    private final Link port;

    /** The driver of a real or foreign card may need the link's own class, so it gets the link itself. */
    private final boolean enclosesLink;

    private volatile boolean isClosed;
    private boolean isInService;
    private boolean readsBursts;

    public Fence(Link port) {
        this.port = port;
        this.enclosesLink = port instanceof MultiQueueLink own && own.carriesPackets();
    }

    /** Returns whether a frame is that of a call which a driver has made to the link. */
    public static boolean leadsToLink(StackTraceElement frame) {
        return frame.getClassName().equals(FencedLink.class.getName())
                || frame.getClassName().equals(FencedRoute.class.getName());
    }

    public boolean enclosesLink() {
        return enclosesLink;
    }

    public Link around(Link link) {
        return enclosesLink ? new FencedLink(this, link) : link;
    }

    public Route around(Route route) {
        return enclosesLink ? new FencedRoute(this, route) : route;
    }

    public void requireOpen() {
        if (isClosed) {
            throw new IllegalStateException("the driver has been given up");
        }
    }

    public boolean isClosed() {
        return isClosed;
    }

    public void close() {
        isClosed = true;
    }

    /** The driver has taken over, so what it has asked of the link now holds, and no longer what its predecessor asked. */
    public synchronized void enterService() {
        isInService = true;
        if (readsBursts) {
            var _ = port.acceptBursts();
        } else if (enclosesLink) {
            ((MultiQueueLink) port).refuseBursts();
        }
    }

    synchronized boolean acceptBursts() {
        readsBursts = true;
        return (isInService && !isClosed) ? port.acceptBursts() : ((MultiQueueLink) port).carriesBursts();
    }
}
