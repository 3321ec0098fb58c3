package io.hotverbs.provider.sim;

import io.hotverbs.queues.Quirks;
import io.hotverbs.queues.SoftDriver;
import io.hotverbs.transport.Dialect;
import io.hotverbs.transport.Framing;
import io.hotverbs.transport.Transport;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.QueuePairSetup;

final class SimDriver extends SoftDriver {

    SimDriver(Link link, Host host) {
        super(host, new Transport(link, host, Dialect.ROCE, Framing.NONE));
    }

    @Override
    public boolean allowsShards() {
        return true;
    }

    @Override
    protected Quirks quirksOf(QueuePairSetup setup) {
        return Quirks.NONE;
    }
}
