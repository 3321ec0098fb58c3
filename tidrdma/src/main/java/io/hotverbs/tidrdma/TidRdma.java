package io.hotverbs.tidrdma;

import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.tid.TidExtension;
import io.hotverbs.transport.tid.TidPort;
import io.hotverbs.transport.tid.TidProtocol;
import io.hotverbs.verbs.spi.ProviderExtension;
import java.util.function.BiFunction;
import org.osgi.service.component.annotations.Component;

/** The service. */
@Component(service = ProviderExtension.class)
public final class TidRdma implements TidProtocol {

    public TidRdma() {}

    @Override
    public BiFunction<ReliableConnection, TidPort, TidExtension> attach() {
        var device = new TidDevice();
        return (connection, port) -> new TidConnection(new TidQp(connection, port, device));
    }
}
