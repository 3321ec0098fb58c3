package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.internal.AbstractPort;
import io.hotverbs.verbs.internal.PortView;
import io.hotverbs.verbs.spi.Route;
import java.util.function.Function;

/** A queue of a port, other than the first. */
final class PortQueue extends PortView {
    private final QueueIo io;

    PortQueue(CardPort port, Function<AbstractPort, QueueIo> newIo) {
        super(port);
        io = receiveThrough(_ -> newIo.apply(this));
    }

    @Override
    public Route resolve(Gid destination, QueuePairAttributes path) {
        return io.resolve(destination, path);
    }

    @Override
    public void flush() {
        io.flush();
    }
}
