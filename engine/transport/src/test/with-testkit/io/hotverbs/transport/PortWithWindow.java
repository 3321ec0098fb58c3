package io.hotverbs.transport;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.AbstractPort;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.Route;

/** Sends on a local link, but reports a window, as a UDP port does. */
final class PortWithWindow extends AbstractPort {
    final Link cable;

    private final int window;

    PortWithWindow(Link cable, int window) {
        this.window = window;
        this.cable = cable;
    }

    @Override
    public int window() {
        return window;
    }

    @Override
    public String kind() {
        return cable.kind();
    }

    @Override
    public Gid address() {
        return cable.address();
    }

    @Override
    public Route resolve(Gid destination) {
        return cable.resolve(destination);
    }

    @Override
    public void flush() {
        cable.flush();
    }
}
