package io.hotverbs.provider.ibverbs;

import io.hotverbs.hardware.port.RealLink;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.DriverResources;
import io.hotverbs.verbs.spi.DriverSharedQueue;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.NumberTable;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import java.util.Optional;

/** Drives a real card. Its queues and all their state are the card's, so a successor only has to find them. */
final class IbverbsDriver implements Driver {
    final OpenCard card;
    final Host host;
    final NumberTable<IbverbsCompletionQueue> completionQueues = new NumberTable<>();
    final NumberTable<IbverbsSharedQueue> sharedQueues = new NumberTable<>();
    final Poster poster;
    final Poller poller;

    private final Abilities abilities;
    private final Events events;

    IbverbsDriver(RealLink link, Host host) {
        this.host = host;
        card = new OpenCard(link.port(), host.cardMemory());
        abilities = new Abilities(card, host.cardMemory());
        poster = new Poster(card, host, mostBuffers());
        poller = new Poller(card);
        events = new Events(link, card, host);
    }

    int mostBuffers() {
        return (int) abilities.limit(Limit.BUFFERS_PER_REQUEST);
    }

    @Override
    public long limit(Limit limit) {
        return abilities.limit(limit);
    }

    @Override
    public boolean supports(Capability capability) {
        return abilities.supports(capability);
    }

    @Override
    public boolean allowsShards() {
        return true;
    }

    @Override
    public Optional<DriverResources> resources() {
        return Optional.of(new IbverbsResources(card));
    }

    @Override
    public DriverCompletionQueue createCompletionQueue(int number, int capacity, Rings rings) {
        return createCompletionQueue(number, capacity, 0, rings);
    }

    @Override
    public DriverCompletionQueue createCompletionQueue(int number, int capacity, int vector, Rings rings) {
        var queue = new IbverbsCompletionQueue(this, number, capacity, vector, rings);
        completionQueues.put(number, queue);
        return queue;
    }

    @Override
    public DriverSharedQueue createSharedQueue(SharedQueueSetup setup, Rings rings) {
        var queue = new IbverbsSharedQueue(this, setup, rings);
        sharedQueues.put(setup.number(), queue);
        return queue;
    }

    @Override
    public DriverQueuePair createQueuePair(QueuePairSetup setup, Rings rings) {
        return new IbverbsQueuePair(this, setup, rings);
    }

    @Override
    public int progress() {
        return events.deliver();
    }

    @Override
    public long tick(long nowNs) {
        return Long.MAX_VALUE;
    }
}
