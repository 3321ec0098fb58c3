package io.hotverbs.transport.tid;

import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.util.function.BiFunction;

/** The service by which a bundle brings TID RDMA to the providers whose adapters can do it. */
public interface TidProtocol extends ProviderExtension {

    /** Returns what extends the connections of one driver. It lives as long as that driver. */
    BiFunction<ReliableConnection, TidPort, TidExtension> attach();
}
