package io.hotverbs.fabric.link;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.spi.ConnectionManager;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.Route;
import java.util.Optional;
import java.util.Set;

/** A link that is another link in all but what it receives. */
public abstract class WrappingLink implements Link {
    protected final Link link;

    protected WrappingLink(Link link) {
        this.link = link;
    }

    @Override
    public long arm() {
        return link.arm();
    }

    @Override
    public final String kind() {
        return link.kind();
    }

    @Override
    public final Gid address() {
        return link.address();
    }

    @Override
    public final Route resolve(Gid destination) {
        return link.resolve(destination);
    }

    @Override
    public final void flush() {
        link.flush();
    }

    @Override
    public final void onInterrupt(Runnable interrupt) {
        link.onInterrupt(interrupt);
    }

    @Override
    public final void setPaused(boolean paused) {
        link.setPaused(paused);
    }

    @Override
    public final boolean isUp() {
        return link.isUp();
    }

    @Override
    public final void onUpOrDown(Runnable listener) {
        link.onUpOrDown(listener);
    }

    @Override
    public final boolean carriesMulticast() {
        return link.carriesMulticast();
    }

    @Override
    public final void setGroups(Set<Gid> groups) {
        link.setGroups(groups);
    }

    @Override
    public final Route resolve(Gid destination, int trafficClass) {
        return link.resolve(destination, trafficClass);
    }

    @Override
    public final Mtu mtu() {
        return link.mtu();
    }

    @Override
    public int window() {
        return link.window();
    }

    @Override
    public Optional<ConnectionManager> connectionManager() {
        return link.connectionManager();
    }

    @Override
    public final boolean acceptBursts() {
        return link.acceptBursts();
    }
}
