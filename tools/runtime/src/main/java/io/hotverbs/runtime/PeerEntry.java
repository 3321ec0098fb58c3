package io.hotverbs.runtime;

import io.hotverbs.traffic.Workloads;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.function.BiConsumer;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Lets the launcher, which cannot see {@link Workloads}, serve as the second process of one. */
@Component(property = Launch.PEER_ENTRY)
public final class PeerEntry implements BiConsumer<InputStream, PrintStream> {
    private final Workloads workloads;

    @Activate
    public PeerEntry(@Reference Workloads workloads) {
        this.workloads = workloads;
    }

    @Override
    public void accept(InputStream orders, PrintStream replies) {
        workloads.servePeer(orders, replies);
    }
}
