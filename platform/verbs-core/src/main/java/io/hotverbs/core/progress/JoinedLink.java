package io.hotverbs.core.progress;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.internal.PacketSource;
import io.hotverbs.verbs.internal.PortView;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Several queues of a link, for the one driver that serves them all. */
final class JoinedLink extends PortView {
    private final List<Link> queues;

    JoinedLink(Link port, List<Link> queues) {
        super(port);
        this.queues = queues;
        receiveThrough(_ -> new AllQueues());
    }

    @Override
    public Route resolve(Gid destination, QueuePairAttributes path) {
        return queues.getFirst().resolve(destination, path);
    }

    @Override
    public void flush() {
        for (int i = 0; i < queues.size(); i++) {
            queues.get(i).flush();
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JoinedLink joined && joined.queues.equals(queues);
    }

    @Override
    public int hashCode() {
        return queues.hashCode();
    }

    private final class AllQueues implements PacketSource {
        @Override
        public int receive(PacketHandler handler, int limit) {
            int received = 0;
            for (int i = 0; i < queues.size(); i++) {
                received += queues.get(i).receive(handler, limit);
            }
            return received;
        }

        @Override
        public long arm() {
            long sleepNs = Long.MAX_VALUE;
            for (int i = 0; i < queues.size(); i++) {
                sleepNs = Math.min(sleepNs, queues.get(i).arm());
            }
            return sleepNs;
        }
    }
}
