package io.hotverbs.core.driver;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;

/** A route as a driver sees it through its {@link Fence}. */
record FencedRoute(Fence fence, Route route) implements Route {
    @Override
    public Gid destination() {
        return route.destination();
    }

    @Override
    public MemorySegment buffer() {
        return route.buffer();
    }

    @Override
    public long claim(int length) {
        fence.requireOpen();
        return route.claim(length);
    }

    @Override
    public long claim(int length, int headerBytes) {
        fence.requireOpen();
        return route.claim(length, headerBytes);
    }

    @Override
    public void commit() {
        fence.requireOpen();
        route.commit();
    }

    @Override
    public boolean isPaused() {
        return route.isPaused();
    }

    @Override
    public int burstBytes() {
        return route.burstBytes();
    }
}
