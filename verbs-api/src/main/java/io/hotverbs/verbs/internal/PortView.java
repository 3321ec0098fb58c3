package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.spi.ConnectionManager;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.Route;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A link that moves packets in a way of its own, and for all else stands for a card's port. */
public abstract class PortView extends AbstractPort {
    private final Link port;

    protected PortView(Link port) {
        this.port = port;
    }

    @Override
    public final String kind() {
        return port.kind();
    }

    @Override
    public final Gid address() {
        return port.address();
    }

    @Override
    public final Route resolve(Gid destination) {
        return resolve(destination, QueuePairAttributes.NONE);
    }

    @Override
    public final Route resolve(Gid destination, int trafficClass) {
        return resolve(destination, QueuePairAttributes.NONE.with(QueuePairAttribute.TRAFFIC_CLASS, trafficClass));
    }

    @Override
    public abstract Route resolve(Gid destination, QueuePairAttributes path);

    @Override
    public final boolean isUp() {
        return port.isUp();
    }

    @Override
    public final Mtu mtu() {
        return port.mtu();
    }

    @Override
    public final int window() {
        return port.window();
    }

    @Override
    public boolean acceptBursts() {
        return port.acceptBursts();
    }

    @Override
    public final Mtu activeMtu() {
        return port.activeMtu();
    }

    @Override
    public final Optional<Gid> addressAt(int slot) {
        return port.addressAt(slot);
    }

    @Override
    public final boolean carriesMulticast() {
        return port.carriesMulticast();
    }

    @Override
    public final void setGroups(Set<Gid> groups) {
        port.setGroups(groups);
    }

    @Override
    public final Optional<ConnectionManager> connectionManager() {
        return port.connectionManager();
    }

    @Override
    public final Map<Counter, Long> portCounters() {
        return port.portCounters();
    }
}
