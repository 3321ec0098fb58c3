package io.hotverbs.core;

import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.internal.AbstractPort;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** A card that is its own link and its own driver, and does only what a test tells it to. */
public class ScriptedCard extends AbstractPort implements Card, Driver, DriverSource {
    /** The packets that wait for the next round. */
    public final AtomicInteger work = new AtomicInteger();

    public final AtomicInteger rounds = new AtomicInteger();
    public final AtomicInteger ticks = new AtomicInteger();
    public final AtomicInteger arms = new AtomicInteger();
    public volatile long untilTimerNs = Long.MAX_VALUE;
    public volatile long lastTickNs;

    @Override
    public int progress() {
        rounds.incrementAndGet();
        return work.getAndSet(0);
    }

    @Override
    public long tick(long nowNs) {
        lastTickNs = nowNs;
        ticks.incrementAndGet();
        return untilTimerNs;
    }

    @Override
    public long arm() {
        arms.incrementAndGet();
        return work.get() > 0 ? 0 : Long.MAX_VALUE;
    }

    @Override
    public long limit(Limit limit) {
        return 1;
    }

    @Override
    public String name() {
        return "scripted";
    }

    @Override
    public String kind() {
        return "local";
    }

    @Override
    public String id() {
        return "scripted:1";
    }

    @Override
    public String writes() {
        return "scripted.1";
    }

    @Override
    public boolean isWithdrawn() {
        return false;
    }

    @Override
    public CardIdentity identity() {
        return new CardIdentity("sim", "0000:0001", "1.0.0", Set.of());
    }

    @Override
    public Gid address() {
        return new Gid(0, 1);
    }

    @Override
    public Link link() {
        return this;
    }

    @Override
    public Driver attach(Card card, Host host) {
        return this;
    }

    @Override
    public Card scratch() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Route resolve(Gid destination) {
        throw new UnsupportedOperationException();
    }

    @Override
    public DriverCompletionQueue createCompletionQueue(int number, int capacity, Rings rings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public DriverQueuePair createQueuePair(QueuePairSetup setup, Rings rings) {
        throw new UnsupportedOperationException();
    }
}
