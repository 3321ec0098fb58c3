package io.hotverbs.core.driver;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.internal.PortView;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A link as a driver sees it through its {@link Fence}. */
final class FencedLink extends PortView {
    private final Fence fence;
    private final Link link;
    private @Nullable Arrivals arrivals;

    FencedLink(Fence fence, Link link) {
        super(link);
        this.fence = fence;
        this.link = link;
    }

    @Override
    public Route resolve(Gid destination, QueuePairAttributes path) {
        return fence.around(link.resolve(destination, path));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // a driver passes the same one each time
    public int receive(PacketHandler handler, int limit) {
        fence.requireOpen();
        if (arrivals == null || arrivals.handler != handler) {
            arrivals = new Arrivals(fence, handler);
        }
        return link.receive(arrivals, limit);
    }

    @Override
    public void flush() {
        fence.requireOpen();
        link.flush();
    }

    @Override
    public long arm() {
        fence.requireOpen();
        return link.arm();
    }

    @Override
    public boolean acceptBursts() {
        return fence.acceptBursts();
    }

    /** Keeps a thread that hung over a packet from returning into the link, which its successor is using. */
    private record Arrivals(Fence fence, PacketHandler handler) implements PacketHandler {
        @Override
        public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
            handler.onPacket(source, buffer, offset, length);
            fence.requireOpen();
        }

        @Override
        public void onMulticast(Gid source, Gid group, MemorySegment buffer, long offset, int length) {
            handler.onMulticast(source, group, buffer, offset, length);
            fence.requireOpen();
        }

        @Override
        public void onRouteLost(Route route) {
            handler.onRouteLost(fence.around(route));
            fence.requireOpen();
        }
    }
}
