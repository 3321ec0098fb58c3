package io.hotverbs.roce;

import io.hotverbs.queues.Quirks;
import io.hotverbs.queues.SoftDriver;
import io.hotverbs.transport.Dialect;
import io.hotverbs.transport.Framing;
import io.hotverbs.transport.Transport;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.QueuePairSetup;
import java.util.Map;
import java.util.Set;

final class RoceDriver extends SoftDriver {
    private final Map<Limit, Long> limits;
    private final Set<Capability> withheld;

    RoceDriver(Link link, Host host, Map<Limit, Long> limits, Set<Capability> withheld) {
        super(host, new Transport(link, host, Dialect.ROCE, Framing.NONE));
        this.limits = limits;
        this.withheld = withheld;
    }

    @Override
    public long limit(Limit limit) {
        return Math.min(super.limit(limit), limits.getOrDefault(limit, Long.MAX_VALUE));
    }

    @Override
    public boolean supports(Capability capability) {
        return super.supports(capability) && !withheld.contains(capability);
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
